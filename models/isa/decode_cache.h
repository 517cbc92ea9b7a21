#pragma once

#include <array>

#include "models/isa/instruction.h"

namespace vp::isa {

/// Decodes each instruction once. An entry is found by address and checked by its bits, so changed code needs no
/// notice. `Decoded` is an Instruction, with whatever a pipeline adds, that can be made from its bits.
template <typename Decoded, std::size_t Halfwords>
class DecodeCache {
 public:
  DecodeCache() { entries_.fill(Decoded(0)); }

  /// `bits` are those of one instruction, as first_instruction() gives them.
  const Decoded& at(std::uint64_t address, std::uint32_t bits) {
    Decoded& entry = entries_[address / 2 % Halfwords];
    if (entry.bits != bits) [[unlikely]] {
      entry = Decoded(bits);
    }
    return entry;
  }

 private:
  std::array<Decoded, Halfwords> entries_;
};

}  // namespace vp::isa
