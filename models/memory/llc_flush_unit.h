#pragma once

#include <bit>
#include <cstdint>

namespace vp {

/// Walks over the lines of the ways to flush. The scratchpad ways change only once the last is done, so that no
/// request finds a way half emptied.
class LlcFlushUnit {
 public:
  explicit LlcFlushUnit(unsigned sets) : sets_(sets) {}

  void start(std::uint32_t ways, std::uint32_t scratchpad_ways) {
    busy_ = true;
    ways_ = ways;
    next_scratchpad_ways_ = scratchpad_ways;
  }
  void finish() {
    busy_ = false;
    ways_ = walked_ = 0;
    scratchpad_ways_ = next_scratchpad_ways_;
  }

  bool has_line() const { return ways_ != walked_; }
  unsigned set() const { return set_; }
  unsigned way() const { return std::countr_zero(ways_ & ~walked_); }
  void next_line() {
    set_ = (set_ + 1) % sets_;
    if (set_ == 0) walked_ |= 1U << way();
  }

  bool busy() const { return busy_; }
  std::uint32_t ways() const { return ways_; }
  std::uint32_t flushed_ways() const { return scratchpad_ways_ | walked_; }
  std::uint32_t scratchpad_ways() const { return scratchpad_ways_; }
  std::uint32_t next_scratchpad_ways() const { return next_scratchpad_ways_; }

 private:
  unsigned sets_;
  bool busy_ = false;
  unsigned set_ = 0;
  std::uint32_t ways_ = 0;
  std::uint32_t walked_ = 0;
  std::uint32_t scratchpad_ways_ = 0;
  std::uint32_t next_scratchpad_ways_ = 0;
};

}  // namespace vp
