#pragma once

#include <array>
#include <deque>
#include <functional>
#include <tlm>
#include <utility>

#include "models/bus/bridge.h"
#include "models/bus/ports.h"

namespace vp {

struct TargetBridgeConfig {
  /// Subtracted from each address, so that the device sees offsets.
  Address base = 0;
  /// Use nb_transport even if the device has b_transport too.
  bool non_blocking = false;
  /// Gets each request that the device failed, since CVA6 ignores error responses.
  std::function<void(const Payload&)> on_error{};
};

/// All of a TargetBridge that does not depend on the width of its socket.
class TargetBridgeBase : public Bridge, protected tlm::tlm_bw_transport_if<> {
 public:
  SC_HAS_PROCESS(TargetBridgeBase);
  TargetSocket& bus() { return port_.socket; }

 protected:
  TargetBridgeBase(const sc_core::sc_module_name& name, Clock& clock, TargetBridgeConfig config);
  virtual tlm::tlm_fw_transport_if<>& device() = 0;

 private:
  struct Access {
    Payload* request;
    /// What the device gets. It may change the address, and hold on to the payload.
    Payload* copy;
    Cycle answered = kNever;
    bool owes_end_resp = false;
  };

  void start_of_simulation() override;
  Cycle exchange(Cycle now) override;
  void begin_request(Channel channel);
  void return_response(const Access& access);

  void run_blocking_calls();
  /// False if the device turns out to have no b_transport.
  bool call_blocking(Payload& copy);
  void call_non_blocking(Payload& copy);
  void end_request(const Payload& copy, Cycle cycle);
  void note_response(const Payload& copy, Cycle cycle, bool owes_end_resp);

  tlm::tlm_sync_enum nb_transport_bw(Payload& copy, tlm::tlm_phase& phase, sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}
  unsigned transport_debug(const Payload& request);

  enum class Transport { kUntried, kBlocking, kNonBlocking };

  TargetBridgeConfig config_;
  Transport transport_ = Transport::kUntried;
  SubordinatePort port_;
  PayloadPool pool_;
  /// Oldest first. Each channel answers in this order, as AXI does for one ID.
  std::array<std::deque<Access>, 2> open_;
  /// The base protocol allows one request at a time, for both channels together.
  Payload* requesting_ = nullptr;
  Cycle request_ends_ = 0;
  Channel last_begun_ = kWrite;
  sc_core::sc_event blocking_call_;
};

/// Makes any target of the TLM-2.0 base protocol a subordinate of one of our links.
template <unsigned BusWidth>
class TargetBridge final : public TargetBridgeBase {
 public:
  TargetBridge(const sc_core::sc_module_name& name, Clock& clock, TargetBridgeConfig config = {})
      : TargetBridgeBase(name, clock, std::move(config)) {
    socket.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
  }

  tlm::tlm_initiator_socket<BusWidth> socket{"socket"};

 private:
  tlm::tlm_fw_transport_if<>& device() override { return *socket.operator->(); }
};

}  // namespace vp
