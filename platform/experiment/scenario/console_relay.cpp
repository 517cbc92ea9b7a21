#include "platform/experiment/scenario/console_relay.h"

#include <fmt/core.h>

namespace vp {

std::string ConsoleRelay::pass(std::string_view bytes) {
  // A guest that never ends its line must not fill the memory.
  constexpr std::size_t kLongestLine = 65536;
  if (!bytes.empty()) line_open_ = bytes.back() != '\n';
  if (label_.empty()) return std::string(bytes);

  std::string lines;
  for (const char byte : bytes) {
    if (byte == '\n' || held_.size() == kLongestLine) {
      lines += fmt::format("[{}] {}\n", label_, held_);
      held_.clear();
    }
    if (byte != '\n') held_ += byte;
  }
  return lines;
}

std::string ConsoleRelay::finish() { return line_open_ ? pass("\n") : ""; }

}  // namespace vp
