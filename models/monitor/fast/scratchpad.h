#pragma once

#include <cstdint>
#include <vector>

#include "models/bus/word_port.h"

namespace vp {

/// The PE's ISPM or DSPM.
class Scratchpad {
 public:
  /// There is one bank, but for an erratum.
  Scratchpad(std::uint32_t base, std::uint32_t bytes, unsigned banks)
      : base_(base), bytes_(bytes), words_(std::size_t{banks} * bytes / 4) {}

  bool contains(std::uint32_t address) const { return address - base_ < bytes_; }
  std::uint32_t read(std::uint32_t address) const { return words_[(address - base_) / 4]; }
  std::uint32_t& word(std::uint32_t address) { return words_[(address - base_) / 4]; }

  /// Returns the word as it was.
  std::uint32_t serve(const WordAccess& access, unsigned bank = 0) {
    std::uint32_t& word = words_[(access.address - base_ + Address{bank} * bytes_) / 4];
    const std::uint32_t old = word;
    if (access.write) word = access.strobe == 0xF ? access.data : access.merged(old);
    return old;
  }

 private:
  std::uint32_t base_;
  std::uint32_t bytes_;
  std::vector<std::uint32_t> words_;
};

}  // namespace vp
