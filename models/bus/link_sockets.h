#pragma once

#include <memory>
#include <tlm>

#include "models/bus/clock.h"
#include "models/bus/transaction.h"

// Our links speak a dialect of TLM-2.0 (see ports.h), yet their sockets have the standard types. So each keeps the
// promise of its type: bound to one of ours it makes a link, and bound to any other socket it puts a bridge in between.

namespace vp {

using InitiatorSocket = tlm::tlm_initiator_socket<kBusBits>;
using TargetSocket = tlm::tlm_target_socket<kBusBits>;

template <unsigned BusWidth>
class InitiatorBridge;
template <unsigned BusWidth>
class TargetBridge;
class LinkTargetSocket;

class LinkInitiatorSocket final : public InitiatorSocket {
 public:
  LinkInitiatorSocket(const char* name, Clock& clock, tlm::tlm_bw_transport_if<>& owner);
  ~LinkInitiatorSocket() override;

  using InitiatorSocket::bind;
  void bind(base_target_socket_type& target) override;

  // Any other way to bind begins with one of these.
  using InitiatorSocket::get_base_export;
  using InitiatorSocket::get_base_interface;
  using InitiatorSocket::get_base_port;
  sc_core::sc_port_b<fw_interface_type>& get_base_port() override;
  bw_interface_type& get_base_interface() override { return get_base_export(); }
  sc_core::sc_export<bw_interface_type>& get_base_export() override;

 private:
  /// The bridge's socket, made at the first call; null if this is a link.
  InitiatorSocket* bridged();

  Clock& clock_;
  bool linked_ = false;
  std::unique_ptr<TargetBridge<kBusBits>> bridge_;
};

class LinkTargetSocket final : public TargetSocket {
 public:
  LinkTargetSocket(const char* name, Clock& clock, tlm::tlm_fw_transport_if<>& owner);
  ~LinkTargetSocket() override;

  using TargetSocket::bind;
  void bind(base_initiator_socket_type& initiator) override;

  using TargetSocket::get_base_export;
  using TargetSocket::get_base_interface;
  using TargetSocket::get_base_port;
  sc_core::sc_port_b<bw_interface_type>& get_base_port() override;
  fw_interface_type& get_base_interface() override { return get_base_export(); }
  sc_core::sc_export<fw_interface_type>& get_base_export() override;

 private:
  friend class LinkInitiatorSocket;
  TargetSocket* bridged();

  Clock& clock_;
  tlm::tlm_fw_transport_if<>& owner_;
  bool linked_ = false;
  std::unique_ptr<InitiatorBridge<kBusBits>> bridge_;
};

/// True for a socket of ours, which needs no bridge.
bool is_link(const tlm::tlm_base_socket_if& socket);

}  // namespace vp
