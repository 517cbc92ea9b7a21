#include "platform/guest/floating_point.h"

#include "models/isa/encoding.h"

namespace vp {

bool needs_fpu(std::uint64_t cause, std::uint64_t tval) {
  if (cause != isa::kIllegalInstruction) return false;
  if (const unsigned quadrant = tval & 3; quadrant != 3) {
    const unsigned funct3 = tval >> 13 & 7;
    return quadrant != 1 && (funct3 == 1 || funct3 == 5);  // c.fld and c.fsd, and their forms for the stack.
  }
  const unsigned funct3 = tval >> 12 & 7;
  switch (tval & 0x7F) {
    case 0x07:  // Loads and stores. The other widths are the vector extension's.
    case 0x27:
      return funct3 >= 1 && funct3 <= 4;
    case 0x43:  // The four fused operations, and all the rest.
    case 0x47:
    case 0x4B:
    case 0x4F:
    case 0x53:
      return true;
    case 0x73:  // fflags, frm and fcsr.
      return funct3 % 4 != 0 && (tval >> 20) >= 1 && (tval >> 20) <= 3;
    default:
      return false;
  }
}

}  // namespace vp
