#pragma once

#include <cstdint>

namespace vp {

/// The trap of a core, from mcause and mtval, is for an instruction of F or D, or for an access to one of their CSRs.
bool needs_fpu(std::uint64_t cause, std::uint64_t tval);

}  // namespace vp
