#pragma once

#include <cstdint>
#include <vector>

#include "models/bus/cycle.h"
#include "models/memory/config.h"

namespace vp {

inline constexpr unsigned kLlcLineBytes = 64;
inline constexpr unsigned kLlcLineBeats = 8;

/// The LLC's tags, dirty bits and tree pseudo-LRU state. It knows nothing of time or data.
class LlcDirectory {
 public:
  struct Placement {
    unsigned set = 0;
    unsigned way = 0;
    bool hit = false;
    /// The way holds a dirty line, which must be written to `victim` first.
    bool evict = false;
    Address victim = 0;
  };

  explicit LlcDirectory(const LlcConfig& config);

  /// Looks a line up, and on a miss gives it a way that is not in `forbidden`. If all are forbidden, none is.
  Placement access(Address address, bool write, std::uint32_t forbidden);
  /// Empties a way of a set, whatever it holds.
  Placement flush(unsigned set_index, unsigned way);
  /// For the host's cache: access() will follow.
  void prefetch(Address address) const { __builtin_prefetch(&tags_[std::size_t{set_of(address)} * ways_]); }
  unsigned set_of(Address address) const { return (address / kLlcLineBytes) & (sets_.size() - 1); }

 private:
  struct Set {
    std::uint16_t valid = 0;
    std::uint16_t dirty = 0;
    /// Node n has the children 2n and 2n + 1, and the root is 1. A set bit: the upper half was used last.
    std::uint16_t tree = 0;
  };

  unsigned choose_victim(const Set& set, std::uint32_t permitted) const;
  void touch(Set& set, unsigned way) const;

  unsigned ways_;
  std::vector<Set> sets_;
  /// Line numbers, by set and way.
  std::vector<std::uint32_t> tags_;
};

}  // namespace vp
