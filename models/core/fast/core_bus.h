#pragma once

#include "models/core/fast/cycle_state.h"

namespace vp::cva6 {

/// The core's three AXI managers on their one link: std_cache_subsystem's arbiters, with the handshakes of
/// AxiPinAdapter.
class CoreBus {
 public:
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

  /// Whether R is free for a new burst in this cycle.
  bool takes_read() const { return !atomic_result_; }
  /// Starts a cycle, and says whether anything happens in it. `news` may be null.
  bool begin(CycleState& cycle, const BusNews* news) {
    if (news == nullptr && !transferring_) return false;
    take_handshakes(cycle, news != nullptr ? *news : BusNews{});
    return true;
  }
  const Handshakes& now() const { return now_; }

  /// The client's entry of Datapath::requests is valid from this cycle.
  void request(Client client, Channel channel) {
    changed_ = true;
    arbiters_[channel].waiting |= 1U << client;
  }
  void end(CycleState& cycle) {
    if (changed_) arbitrate(cycle);
  }

  void describe(auto& key) {
    key(transferring_, changed_, arbiters_, reader_, atomic_result_, collector_);
    key.when(reader_ != kNobody, next_beat_, beats_, shared_);
    key.when(collector_ != kNobody, beats_left_);
  }

 private:
  /// rr_arb_tree, which keeps its choice until the handshake.
  struct Arbiter {
    Client release();

    std::uint8_t waiting = 0;
    Client chosen = kNobody;
  };

  void take_handshakes(CycleState& cycle, const BusNews& news);
  void take_beat();
  void arbitrate(CycleState& cycle);
  void choose(CycleState& cycle, Channel channel);

  Handshakes now_;
  /// Beats follow in the next cycle.
  bool transferring_ = false;
  /// The arbiters have something to look at in this cycle.
  bool changed_ = false;
  std::array<Arbiter, 2> arbiters_;

  /// The burst on R.
  Client reader_ = kNobody;
  std::uint8_t next_beat_ = 0;
  std::uint8_t beats_ = 0;
  bool shared_ = false;
  /// An atomic is answered on B and then on R.
  bool atomic_result_ = false;

  /// A write goes on the link with its last beat, or later if the link is busy.
  Client collector_ = kNobody;
  std::uint8_t beats_left_ = 0;
  /// False between cycles.
  bool may_send_write_ = false;
};

}  // namespace vp::cva6
