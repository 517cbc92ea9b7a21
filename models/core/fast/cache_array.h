#pragma once

#include <array>
#include <cstring>
#include <vector>

#include "models/bus/transaction.h"

namespace vp::cva6 {

/// A store's bytes.
struct StoreData {
  void write_into(L1Line& line) const {
    std::uint8_t* const to = &line[address % kL1LineBytes];
    // Copies of a fixed size need no call.
    if (bytes == 8) {
      std::memcpy(to, &value, 8);
    } else if (bytes == 4) {
      std::memcpy(to, &value, 4);
    } else {
      to[0] = static_cast<std::uint8_t>(value);
      if (bytes == 2) to[1] = static_cast<std::uint8_t>(value >> 8);
    }
  }

  Address address = 0;
  std::uint64_t value = 0;
  std::uint8_t bytes = 0;
};

/// The aligned 8 bytes of a line in which `address` lies.
inline std::uint64_t word_at(const L1Line& line, Address address) {
  std::uint64_t word = 0;
  std::memcpy(&word, &line[address & kBeatBytes], sizeof word);
  return word;
}

/// One set of an L1 cache.
struct CacheSet {
  static constexpr unsigned kMostWays = 8;
  static constexpr unsigned kAbsent = ~0U;

  /// Of an address in DRAM. No line has the key 0.
  static std::uint32_t key_of(Address address) { return static_cast<std::uint32_t>(address / kL1LineBytes); }

  /// A sum, since that needs no branch and vectorises.
  unsigned find(Address address) const {
    const std::uint32_t key = key_of(address);
    unsigned sum = 0;
    for (unsigned way = 0; way < kMostWays; ++way) sum += keys[way] == key ? way + 1 : 0;
    return sum - 1;
  }

  unsigned first_free(unsigned ways) const {
    for (unsigned way = 0; way < ways; ++way) {
      if (keys[way] == 0) return way;
    }
    return kAbsent;
  }

  bool is_dirty(unsigned way) const { return (dirty >> way & 1) != 0; }
  bool is_shared(unsigned way) const { return (shared >> way & 1) != 0; }
  void set_state(unsigned way, bool now_dirty, bool now_shared) {
    dirty = (dirty & ~(1U << way)) | (now_dirty ? 1U << way : 0);
    shared = (shared & ~(1U << way)) | (now_shared ? 1U << way : 0);
  }
  void drop(unsigned way) {
    keys[way] = 0;
    set_state(way, false, false);
  }

  std::array<std::uint32_t, kMostWays> keys{};
  /// A bit for each way.
  std::uint32_t dirty = 0;
  std::uint32_t shared = 0;
  std::array<L1Line, kMostWays> lines{};
};

class CacheArray {
 public:
  CacheArray(unsigned bytes, unsigned ways) : ways_(ways), mask_(bytes / ways / kL1LineBytes - 1), sets_(mask_ + 1) {}

  unsigned ways() const { return ways_; }
  unsigned sets() const { return mask_ + 1; }
  unsigned index_of(Address address) const { return address / kL1LineBytes & mask_; }
  CacheSet& operator[](unsigned index) { return sets_[index]; }
  CacheSet& set_of(Address address) { return sets_[index_of(address)]; }
  const CacheSet& set_of(Address address) const { return sets_[index_of(address)]; }
  /// For a debugger: changes a byte of DRAM if its line is here.
  void patch(Address address, std::uint8_t byte) {
    CacheSet& set = set_of(address);
    if (const unsigned way = set.find(address); way != CacheSet::kAbsent) set.lines[way][address % kL1LineBytes] = byte;
  }

 private:
  unsigned ways_;
  unsigned mask_;
  std::vector<CacheSet> sets_;
};

}  // namespace vp::cva6
