#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/bus/transaction.h"
#include "models/memory/llc_directory.h"

namespace vp {

/// The contents of the LLC's ways. The directory changes before any data moves, so for debug transport each line also
/// remembers whose data it really holds.
class LlcData {
 public:
  explicit LlcData(const LlcConfig& config)
      : ways_(config.ways),
        bytes_(std::size_t{config.sets} * config.ways),
        holds_(std::size_t{config.sets} * config.ways, kNothing) {}

  unsigned line_of(unsigned set, unsigned way) const { return set * ways_ + way; }
  std::uint8_t* bytes(unsigned line) { return bytes_[line].data(); }

  void fill(unsigned line, const Payload& refill) {
    std::ranges::copy(data_of(refill), bytes(line));
    holds_[line] = refill.get_address();
  }

  /// The cached copy of the byte at `address`, or null.
  std::uint8_t* find(unsigned set, Address address) {
    const Address offset = address % kLlcLineBytes;
    for (unsigned line = line_of(set, 0); line < line_of(set, ways_); ++line) {
      if (holds_[line] == address - offset) return bytes(line) + offset;
    }
    return nullptr;
  }

 private:
  static constexpr Address kNothing = 1;  // Not the address of any line.

  unsigned ways_;
  std::vector<std::array<std::uint8_t, kLlcLineBytes>> bytes_;
  std::vector<Address> holds_;
};

}  // namespace vp
