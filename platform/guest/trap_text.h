#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "platform/guest/image.h"

namespace vp {

/// "main+0x10, hello.c:7".
std::string code_text(Address pc, std::span<const Image> images);
/// "pc 0x80000010 (main+0x10, hello.c:7)", from the first image that has code there.
std::string place_text(Address pc, std::span<const Image> images);
/// A trap in words, from mcause and mtval.
std::string cause_text(std::uint64_t cause, std::uint64_t tval);

/// What to do instead, after a semicolon, if a core's trap is for a read of the `time` CSR. Otherwise empty.
std::string time_csr_advice(std::uint64_t cause, std::uint64_t tval);

/// The trap of a core, from mcause and mtval, is for an instruction of F or D, or for an access to one of their CSRs.
bool needs_fpu(std::uint64_t cause, std::uint64_t tval);

}  // namespace vp
