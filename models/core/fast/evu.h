#pragma once

#include "models/core/fast/cycle_state.h"

namespace vp::cva6 {

/// The twin of rtl/evu/vp_evu.sv, without its registers.
class Evu {
 public:
  void select(const EvuRegisters::Selection& selection) { selection_ = selection; }

  void on_commit(CycleState& cycle, Address pc) {
    if (selection_.watches_commits != 0) [[unlikely]] {
      hits_ |= cycle.data([pc](Datapath& data) { return data.evu.milestones_at(pc); }) << kFreshShift;
    }
  }

  /// Ends the cycle.
  void step(CycleState& cycle) {
    if (((cycle.events & selection_.events) | hits_) == 0) [[likely]] {
      return;
    }
    cycle.moved();
    const std::uint32_t due = hits_ % (1U << VP_EVU_NUM_MILESTONES);
    hits_ >>= VP_EVU_NUM_MILESTONES;
    const std::uint32_t events = (cycle.events | (due != 0 ? 1U << VP_EVU_MILESTONE : 0)) & selection_.events;
    if (events == 0) return;
    cycle.outside([events, due](Datapath& data) {
      EventPacket packet = data.evu.packet_of(events, due);
      if (data.tile.tags_privilege) packet.source = data.csrs.mode().privilege;
      data.tile.events.send(packet, data.now);
    });
  }

  void describe(auto& key) { key(selection_, hits_); }

 private:
  /// A hit passes two registers.
  static constexpr unsigned kFreshShift = 2 * VP_EVU_NUM_MILESTONES;

  EvuRegisters::Selection selection_;
  std::uint32_t hits_ = 0;
};

}  // namespace vp::cva6
