#pragma once

#include <array>
#include <cstdint>

namespace vp {

/// Which lines of the LLC have a descriptor under way. Like the board's it is a counting Bloom filter, so a free line
/// can look locked.
class LlcLockBox {
 public:
  /// `line` numbers a set and way. False if it is locked already, or a bucket is full.
  bool try_lock(unsigned line) {
    const Buckets buckets = buckets_of(line);
    bool looks_locked = true;
    for (const unsigned bucket : buckets) {
      if (counts_[bucket] + kHashes > kMaxCount) return false;
      looks_locked = looks_locked && counts_[bucket] != 0;
    }
    if (looks_locked) return false;
    for (const unsigned bucket : buckets) ++counts_[bucket];
    return true;
  }

  void unlock(unsigned line) {
    for (const unsigned bucket : buckets_of(line)) --counts_[bucket];
  }

 private:
  static constexpr unsigned kHashes = 3;
  static constexpr unsigned kMaxCount = 7;
  using Buckets = std::array<unsigned, kHashes>;

  static Buckets buckets_of(unsigned line) {
    const std::uint32_t mixed = line * 0x9E3779B1U;
    return {mixed >> 26, mixed >> 20 & 63, mixed >> 14 & 63};
  }

  std::array<std::uint8_t, 64> counts_{};
};

}  // namespace vp
