#pragma once

#include <array>

#include "models/bus/wires.h"
#include "models/bus/word_port.h"
#include "models/core/fast/cycle_state.h"

namespace vp::cva6 {

/// The twin of rtl/evu/vp_evu.sv.
class Evu {
 public:
  std::uint32_t read(unsigned word) const { return word < words_.size() ? words_[word] : 0; }
  void write(unsigned word, const WordAccess& access) {
    if (word >= words_.size()) return;
    words_[word] = access.merged(words_[word]);
    selected_ = 0;
    for (unsigned slot = 0; slot < VP_EVU_NUM_SLOTS; ++slot) selected_ |= 1U << code_of(slot);
    selected_ &= ~(1U | 1U << kNativeDcacheMiss);
    watches_commits_ = (selected_ >> VP_EVU_MILESTONE & 1) != 0;
    for (unsigned index = 0; index < VP_EVU_NUM_MILESTONES; ++index) watches_commits_ |= milestone(index) != 0;
  }

  void on_commit(Address pc) {
    if (!watches_commits_) return;
    for (unsigned index = 0; index < VP_EVU_NUM_MILESTONES; ++index)
      hits_ |= pc == milestone(index) ? kFresh << index : 0;
  }

  /// Ends the cycle. An ID of 0 is no packet.
  EventPacket step(CycleState& cycle) {
    if (((cycle.events & selected_) | hits_) == 0) [[likely]] {
      return {};
    }
    cycle.moved();
    const std::uint32_t due = hits_ % (1U << VP_EVU_NUM_MILESTONES);
    hits_ >>= VP_EVU_NUM_MILESTONES;
    const std::uint32_t events = (cycle.events | (due != 0 ? 1U << VP_EVU_MILESTONE : 0)) & selected_;
    EventPacket packet{.info = (events >> VP_EVU_MILESTONE & 1) != 0 ? due : 0};
    for (unsigned slot = 0; slot < VP_EVU_NUM_SLOTS; ++slot) packet.id |= (events >> code_of(slot) & 1) << slot;
    return packet;
  }

 private:
  /// A hit passes two registers.
  static constexpr std::uint32_t kFresh = 1U << 2 * VP_EVU_NUM_MILESTONES;

  unsigned code_of(unsigned slot) const { return words_[VP_EVU_SLOT0 / 4 - slot] % 32; }
  Address milestone(unsigned index) const {
    const unsigned low = VP_EVU_MILESTONE0 / 4 + 2 * index;
    return Address{words_[low + 1]} << 32 | words_[low];
  }

  std::uint32_t selected_ = 0;
  std::uint32_t hits_ = 0;
  bool watches_commits_ = false;
  std::array<std::uint32_t, VP_EVU_STRIDE / 4> words_{};
};

}  // namespace vp::cva6
