#pragma once

#include <array>

#include "models/bus/wires.h"
#include "models/bus/word_port.h"
#include "models/core/fast/event_counts.h"

namespace vp::cva6 {

class EvuRegisters {
 public:
  struct Selection {
    bool operator==(const Selection&) const = default;

    /// A bit for each code.
    std::uint32_t events = 0;
    std::uint32_t watches_commits = 0;
  };

  /// Returns the word as it was.
  std::uint32_t serve(unsigned word, const WordAccess& access) {
    if (word >= words_.size()) return 0;
    return access.write ? std::exchange(words_[word], access.merged(words_[word])) : words_[word];
  }

  Selection selection() const {
    Selection selection;
    for (unsigned slot = 0; slot < VP_EVU_NUM_SLOTS; ++slot) selection.events |= 1U << code_of(slot);
    selection.events &= ~(1U | 1U << kNativeDcacheMiss);
    selection.watches_commits = selection.events >> VP_EVU_MILESTONE & 1;
    for (unsigned index = 0; index < VP_EVU_NUM_MILESTONES; ++index)
      selection.watches_commits |= milestone(index) != 0 ? 1 : 0;
    return selection;
  }

  /// A bit for each.
  std::uint32_t milestones_at(Address pc) const {
    std::uint32_t hits = 0;
    for (unsigned index = 0; index < VP_EVU_NUM_MILESTONES; ++index) hits |= pc == milestone(index) ? 1U << index : 0;
    return hits;
  }

  /// For a cycle's selected events, and the milestones that are due in it.
  EventPacket packet_of(std::uint32_t events, std::uint32_t milestones) const {
    EventPacket packet{.info = (events >> VP_EVU_MILESTONE & 1) != 0 ? milestones : 0};
    for (unsigned slot = 0; slot < VP_EVU_NUM_SLOTS; ++slot) packet.id |= (events >> code_of(slot) & 1) << slot;
    return packet;
  }

 private:
  unsigned code_of(unsigned slot) const { return words_[VP_EVU_SLOT0 / 4 - slot] % 32; }
  Address milestone(unsigned index) const {
    const unsigned low = VP_EVU_MILESTONE0 / 4 + 2 * index;
    return Address{words_[low + 1]} << 32 | words_[low];
  }

  std::array<std::uint32_t, VP_EVU_STRIDE / 4> words_{};
};

}  // namespace vp::cva6
