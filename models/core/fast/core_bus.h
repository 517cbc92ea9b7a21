#pragma once

#include <optional>

#include "models/bus/ports.h"
#include "models/core/fast/cycle_state.h"

namespace vp::cva6 {

/// The core's three AXI managers on their one link: std_cache_subsystem's arbiters, with the handshakes of
/// AxiPinAdapter. Each manager has one transaction at a time.
class CoreBus {
 public:
  enum Client : std::uint8_t { kData, kUncached, kFetch, kNobody };

  /// The handshakes of this cycle.
  struct Handshakes {
    Client read_accepted = kNobody;
    Client write_sent = kNobody;
    Client written = kNobody;
    bool exclusive_ok = false;
    Client reader = kNobody;
    std::uint8_t beat = 0;
    bool last = false;
    bool shared = false;
  };

  explicit CoreBus(ManagerPort& port) : port_(port) {}

  /// Starts a cycle, and says whether anything happens in it. R waits while `held`.
  bool begin(CycleState& cycle, bool held) {
    if (open_ == 0) return false;
    const bool accepted = arbiters_[kRead].chosen != kNobody && port_.can_send(kRead);
    if (accepted) now_.read_accepted = arbiters_[kRead].chosen;
    if (!accepted && collecting_ == nullptr && !atomic_result_ && port_.response(kRead) == nullptr &&
        port_.response(kWrite) == nullptr)
      return false;
    return take_handshakes(cycle, held);
  }
  const Handshakes& now() const { return now_; }
  /// What the R burst of this cycle carries, in the byte lanes of its line.
  const L1Line& data() const { return data_; }

  /// The request is valid from this cycle. The caller fills in the rest.
  Payload& request(Client client, Channel channel, Address address, unsigned bytes, std::uint16_t id);
  void end(CycleState& cycle) {
    if (changed_) arbitrate(cycle);
  }

  /// The line that has left the data cache and may not have reached the LLC yet, or null.
  const Payload* write_back() const { return write_back_; }
  Cycle held_cycles() const { return held_cycles_; }

 private:
  /// rr_arb_tree, which keeps its choice until the handshake.
  struct Arbiter {
    void choose();
    Payload& release();

    std::array<Payload*, kNobody> requests{};
    unsigned waiting = 0;
    Client chosen = kNobody;
    unsigned turn = 0;
  };

  bool take_handshakes(CycleState& cycle, bool held);
  void arbitrate(CycleState& cycle);
  bool take_read(bool held);
  bool take_write_response();

  ManagerPort& port_;
  PayloadPool pool_;
  Handshakes now_;
  L1Line data_{};
  unsigned open_ = 0;
  /// The arbiters have something to look at in this cycle.
  bool changed_ = false;
  std::array<Arbiter, 2> arbiters_;
  unsigned next_beat_ = 0;
  /// An atomic is answered on B and then on R.
  std::optional<L1Line> atomic_result_;

  /// A write goes on the link with its last beat.
  Payload* collecting_ = nullptr;
  Client collector_ = kNobody;
  Cycle last_beat_at_ = 0;
  const Payload* write_back_ = nullptr;
  Cycle held_cycles_ = 0;
};

}  // namespace vp::cva6
