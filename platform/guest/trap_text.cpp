#include "platform/guest/trap_text.h"

#include <fmt/core.h>

#include <array>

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

}  // namespace

std::string place_text(Address pc, const std::vector<const Image*>& images) {
  std::optional<std::string> function;
  for (const Image* image : images) {
    if (!function) function = image->locate(pc);
  }
  return fmt::format("pc {:#x} ({})", pc, function.value_or("in no known function"));
}

std::string cause_text(std::uint64_t cause, std::uint64_t tval) {
  if (cause >> 63 != 0) return fmt::format("interrupt {}", cause & 0xFF);
  const Exception exception = cause < kExceptions.size() ? kExceptions[cause] : Exception{"exception", nullptr};
  const std::string value = exception.value != nullptr ? fmt::format(", {} {:#x}", exception.value, tval) : "";
  return fmt::format("{} (cause {}{})", exception.name, cause, value);
}

}  // namespace vp
