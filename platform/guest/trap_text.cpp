#include "platform/guest/trap_text.h"

#include <fmt/core.h>

#include <array>

#include "firmware/sdk/include/vp/regs.h"
#include "models/isa/csr_numbers.h"
#include "models/isa/encoding.h"
#include "models/isa/instruction.h"
#include "platform/guest/source_lines.h"

namespace vp {
namespace {

struct Exception {
  const char* name;
  /// What mtval holds, or null.
  const char* value;
};

constexpr std::array<Exception, 16> kExceptions = {{
    {"misaligned instruction address", "address"},
    {"instruction access fault", "address"},
    {"illegal instruction", "instruction"},
    {"breakpoint", nullptr},
    {"misaligned load", "address"},
    {"load access fault", "address"},
    {"misaligned store", "address"},
    {"store access fault", "address"},
    {"ecall from user mode", nullptr},
    {"ecall from supervisor mode", nullptr},
    {"reserved exception", nullptr},
    {"ecall from machine mode", nullptr},
    {"instruction page fault", "address"},
    {"load page fault", "address"},
    {"reserved exception", nullptr},
    {"store page fault", "address"},
}};

std::string interrupt_text(unsigned number) {
  constexpr std::array kKinds = {"software", "timer", "external"};
  if (number % 2 == 0 || number / 4 >= kKinds.size()) return fmt::format("interrupt {}", number);
  return fmt::format("{} {} interrupt {}", number % 4 == 3 ? "machine" : "supervisor", kKinds[number / 4], number);
}

}  // namespace

std::string code_text(Address pc, std::span<const Image> images) {
  for (const Image& image : images) {
    const std::optional<std::string> function = image.locate(pc);
    if (!function) continue;
    const std::optional<std::string> line = source_line(image, pc);
    return line ? *function + ", " + *line : *function;
  }
  return "in no known function";
}

std::string place_text(Address pc, std::span<const Image> images) {
  return fmt::format("pc {:#x} ({})", pc, code_text(pc, images));
}

std::string cause_text(std::uint64_t cause, std::uint64_t tval) {
  if (cause >> 63 != 0) return interrupt_text(cause & 0xFF);
  const Exception exception = cause < kExceptions.size() ? kExceptions[cause] : Exception{"exception", nullptr};
  const std::string value = exception.value != nullptr ? fmt::format(", {} {:#x}", exception.value, tval) : "";
  return fmt::format("{} (cause {}{})", exception.name, cause, value);
}

std::string time_csr_advice(std::uint64_t cause, std::uint64_t tval) {
  constexpr unsigned kSystemOpcode = 0x73;
  constexpr unsigned kTime = 0xC01;
  if (cause != isa::kIllegalInstruction || (tval & 0x7F) != kSystemOpcode || tval >> 20 != kTime) return "";
  return fmt::format("; this CVA6 has no time CSR for rdtime, so load the CLINT's mtime at {:#x}, or use rdcycle",
                     VP_CLINT_BASE + VP_CLINT_MTIME);
}

bool needs_fpu(std::uint64_t cause, std::uint64_t tval) {
  if (cause != isa::kIllegalInstruction) return false;
  const isa::Instruction instruction = isa::decode(tval, isa::Isa::kRv64Gc);
  if (instruction.op == isa::Op::kIllegal) return false;
  const auto csr = static_cast<unsigned>(instruction.imm);
  return instruction.is_float() || (instruction.is_csr_access() && csr >= isa::csr::kFflags && csr <= isa::csr::kFcsr);
}

}  // namespace vp
