#pragma once

#include <bitset>
#include <cstring>
#include <span>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/transaction.h"

namespace vp::cva6 {

/// Only DRAM is cached, and only there may a load be speculative.
inline bool is_dram(Address address) { return address - VP_DRAM_BASE < VP_DRAM_SIZE; }
inline Address line_address(Address address) { return address & ~Address{kL1LineBytes - 1}; }

/// One way of one set of an L1 cache.
struct CacheLine {
  static constexpr Address kDirty = 1;
  static constexpr Address kShared = 2;
  /// Beyond all physical addresses.
  static constexpr Address kInvalid = Address{1} << 63;

  bool valid() const { return tag != kInvalid; }
  bool holds(Address address) const { return (tag ^ address) < kL1LineBytes; }
  bool dirty() const { return (tag & kDirty) != 0; }
  bool shared() const { return (tag & kShared) != 0; }
  /// `value` has no more than `count` bytes, and they are aligned.
  void write(Address address, std::uint64_t count, std::uint64_t value) {
    std::uint8_t* const place = &bytes[address & kBeatBytes];
    const unsigned shift = 8 * (address % kBeatBytes);
    std::uint64_t word = 0;
    std::memcpy(&word, place, sizeof word);
    word = (word & ~(~0ULL >> (kBusBits - 8 * count) << shift)) | value << shift;
    std::memcpy(place, &word, sizeof word);
    tag |= kDirty;
  }

  /// Its address, with its state in the low bits.
  Address tag = kInvalid;
  L1Line bytes{};
};

class CacheArray {
 public:
  CacheArray(unsigned bytes, unsigned ways)
      : ways_(ways),
        set_mask_(bytes / ways / kL1LineBytes - 1),
        hint_mask_(bytes / kL1LineBytes * kHintsPerLine - 1),
        lines_(bytes / kL1LineBytes),
        hints_(hint_mask_ + 1) {}

  unsigned sets() const { return set_mask_ + 1; }
  unsigned index_of(Address address) const { return address / kL1LineBytes & set_mask_; }
  std::span<CacheLine> set(unsigned index) { return {&lines_[index * ways_], ways_}; }
  std::span<CacheLine> set_of(Address address) { return set(index_of(address)); }

  /// Null if the line is not here. `address` is physical.
  [[gnu::always_inline]] CacheLine* find(Address address) {
    std::uint16_t& hint = hints_[address / kL1LineBytes & hint_mask_];
    if (CacheLine& line = lines_[hint]; line.holds(address)) [[likely]] {
      return &line;
    }
    for (CacheLine& line : set_of(address)) {
      if (!line.holds(address)) continue;
      hint = static_cast<std::uint16_t>(&line - lines_.data());
      return &line;
    }
    return nullptr;
  }

  /// The same for a line that is most likely absent, as in a snoop.
  CacheLine* find_rarely(Address address) { return used_regions_[region_of(address)] ? find(address) : nullptr; }
  /// Before a line is filled.
  void will_hold(Address address) { used_regions_[region_of(address)] = true; }

  /// Null if the set is full.
  CacheLine* first_free(Address address) {
    for (CacheLine& line : set_of(address)) {
      if (!line.valid()) return &line;
    }
    return nullptr;
  }

  /// For a debugger: changes a byte of DRAM if its line is here.
  void patch(Address address, std::uint8_t byte) {
    if (CacheLine* line = find(address)) line->bytes[address % kL1LineBytes] = byte;
  }

 private:
  static constexpr unsigned kHintsPerLine = 4;
  static constexpr Address kRegionBytes = 1 << 16;
  static constexpr std::size_t kRegions = 4096;

  static std::size_t region_of(Address address) { return address / kRegionBytes % kRegions; }

  Address ways_;
  Address set_mask_;
  Address hint_mask_;
  std::vector<CacheLine> lines_;
  /// Where a line was found last, which saves the search of its set. They are no part of the state.
  std::vector<std::uint16_t> hints_;
  /// Nor is this: where it has ever had a line.
  std::bitset<kRegions> used_regions_;
};

}  // namespace vp::cva6
