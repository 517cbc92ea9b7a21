#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "models/isa/instruction.h"

namespace vp::isa {

/// The first instruction in `word`, in GNU syntax with the usual aliases: "addi a0,a0,1", "bnez a0,0x80000010",
/// "cnt.wfp a0,a1". A compressed instruction reads as its 32-bit form, and an illegal one as ".insn 0x...".
std::string disassemble(std::uint32_t word, std::uint64_t pc, Isa isa);

/// As the ABI calls it: "a0", or from kF0 on "fa0".
std::string_view register_name(unsigned index);
/// "mstatus", or the number in hexadecimal.
std::string csr_name(unsigned number);

}  // namespace vp::isa
