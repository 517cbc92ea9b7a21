#include "platform/experiment/progress.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "common/text.h"

namespace vp {
namespace {

constexpr std::chrono::milliseconds kTerminalInterval{200};
constexpr std::chrono::seconds kFirstPlainLine{2};
constexpr std::chrono::seconds kPlainInterval{15};
constexpr std::chrono::seconds kLongOnRtl{30};

}  // namespace

void print_notices(const std::vector<std::string>& notices, std::ostream& err) {
  std::set<std::string> printed;
  for (const std::string& notice : notices) {
    if (printed.insert(notice).second) err << fmt::format("vp: notice: {}\n", notice) << std::flush;
  }
}

Progress::Progress(Terminal terminal)
    : terminal_(std::move(terminal)),
      next_update_(terminal_.now() + (terminal_.columns != 0 ? kTerminalInterval : kFirstPlainLine)) {}

void Progress::notice(const std::string& text) {
  make_way();
  print_notices({text}, terminal_.err);
}

void Progress::advise_fast() { advice_due_ = terminal_.now() + kLongOnRtl; }

void Progress::make_way(bool leaves_line_open) {
  if (columns_drawn_ != 0) terminal_.err << fmt::format("\r{:{}}\r", "", columns_drawn_) << std::flush;
  columns_drawn_ = 0;
  line_open_ = leaves_line_open && terminal_.columns != 0;
}

void Progress::update(const std::function<std::string()>& line) {
  if (terminal_.quiet || line_open_) return;
  const Time now = terminal_.now();
  if (now >= advice_due_) {
    advice_due_ = Time::max();
    notice("--fidelity fast gives the same figures, in a fraction of the time");
  }
  if (now < next_update_) return;
  next_update_ = now + (terminal_.columns != 0 ? kTerminalInterval : kPlainInterval);
  if (terminal_.columns == 0) {
    terminal_.err << line() + '\n' << std::flush;
    return;
  }
  // A line that fills the terminal would wrap, and could not be rewritten.
  const std::string text = printable(line(), terminal_.columns - 1);
  terminal_.err << fmt::format("\r{:<{}}", text, columns_drawn_) << std::flush;
  columns_drawn_ = std::max(columns_drawn_, character_count(text));
}

}  // namespace vp
