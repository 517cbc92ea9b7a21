#pragma once

#include <array>
#include <list>
#include <tlm>

#include "models/bus/bridge.h"
#include "models/bus/ports.h"

namespace vp {

struct InitiatorBridgeConfig {
  /// No burst crosses a multiple of this. The coherence unit takes an L1 line, and all else kMaxBurstBytes.
  unsigned burst_bytes = kL1LineBytes;
};

/// All of an InitiatorBridge that does not depend on the width of its socket.
class InitiatorBridgeBase : public Bridge, protected tlm::tlm_fw_transport_if<> {
 public:
  InitiatorSocket& bus() { return port_.socket; }

 protected:
  InitiatorBridgeBase(const sc_core::sc_module_name& name, Clock& clock, const InitiatorBridgeConfig& config);
  virtual tlm::tlm_bw_transport_if<>& initiator() = 0;

 private:
  /// How many bursts may be open on each channel. Each has an AXI ID of its own.
  static constexpr unsigned kIds = 4;

  struct Transaction {
    Payload* payload;
    /// What a blocking call waits for; null for a non-blocking one.
    sc_core::sc_event* done;
    Cycle start;
    /// The last beat so far.
    Cycle end;
    tlm::tlm_response_status status;
    /// The first byte of the data that has been neither sent nor skipped.
    unsigned offset = 0;
    unsigned open_bursts = 0;
    bool all_sent = false;
  };
  struct Burst {
    /// Null if the ID is free.
    const Payload* payload = nullptr;
    /// Null if its caller is gone.
    Transaction* transaction = nullptr;
    unsigned offset = 0;
  };

  std::list<Transaction>::iterator admit(Payload& payload, const sc_core::sc_time& delay, sc_core::sc_event* done);
  Cycle exchange(Cycle now) override;
  void take_response(Channel channel, Cycle now);
  /// These return when they are next due.
  Cycle send_requests(Cycle now);
  Cycle return_responses(Cycle now);
  /// True once nothing of the transaction is left to send.
  bool send_bursts(Transaction& transaction);
  /// Whether a burst of the transaction overlaps an open one, or what an earlier transaction has yet to send.
  bool overtakes(const Transaction& transaction, Address address, unsigned bytes) const;
  void begin_response(Payload& payload);
  void end_response(Payload& payload, const sc_core::sc_time& delay);

  void b_transport(Payload& payload, sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) override;
  unsigned transport_dbg(Payload& payload) override;

  InitiatorBridgeConfig config_;
  ManagerPort port_{"bus", *this};
  PayloadPool pool_;
  /// By their start. A list, because the initiator may add one from within a call of ours.
  std::list<Transaction> transactions_;
  std::array<std::array<Burst, kIds>, 2> bursts_{};
  /// The base protocol allows one response at a time, for both channels together.
  const Payload* responding_ = nullptr;
  Cycle response_ends_ = 0;
};

/// Makes any initiator of the TLM-2.0 base protocol a manager of one of our links. It cuts each payload into bursts of
/// enabled bytes at consecutive addresses, so no block of ours meets byte enables or streaming.
template <unsigned BusWidth>
class InitiatorBridge final : public InitiatorBridgeBase {
 public:
  InitiatorBridge(const sc_core::sc_module_name& name, Clock& clock, const InitiatorBridgeConfig& config = {})
      : InitiatorBridgeBase(name, clock, config) {
    socket.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
  }

  tlm::tlm_target_socket<BusWidth> socket{"socket"};

 private:
  tlm::tlm_bw_transport_if<>& initiator() override { return *socket.operator->(); }
};

}  // namespace vp
