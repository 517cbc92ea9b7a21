#include "platform/cli/progress.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

using namespace std::chrono_literals;

constexpr auto kTerminalInterval = 200ms;
constexpr auto kFirstPlainLine = 2s;
constexpr auto kPlainInterval = 15s;

double seconds(Progress::Time from, Progress::Time to) { return std::chrono::duration<double>(to - from).count(); }

double kilohertz(Cycle cycles, double seconds) { return seconds > 0 ? static_cast<double>(cycles) / seconds / 1e3 : 0; }

/// "r" for a core that runs a function, and else its word's initial.
std::string initials(std::string_view activity) {
  std::string letters;
  for (const std::string_view word : split(activity, ','))
    letters += word.ends_with("()") ? "r" : trim(word).substr(0, 1);
  return letters;
}

}  // namespace

Progress::Progress(std::ostream& stream, std::size_t terminal_columns, std::size_t run_count, Time now)
    : stream_(stream),
      terminal_columns_(terminal_columns),
      run_count_(run_count),
      next_update_(now + (terminal_columns != 0 ? kTerminalInterval : kFirstPlainLine)) {}

void Progress::advise_fast(Time now) { advice_due_ = now + kLongOnRtl; }

void Progress::started(const std::string& run, Time now) { running_.push_back({run, now}); }

void Progress::advanced(const std::string& run, Cycle cycle, Time now) {
  find(run)->cycle = cycle;
  if (now >= advice_due_ && (terminal_columns_ == 0 || !line_open_)) {
    advice_due_ = Time::max();
    erase();
    stream_ << fmt::format("vp: notice: {}\n", kFastAdvice) << std::flush;
  }
  if (now < next_update_) return;
  if (terminal_columns_ == 0) {
    next_update_ = now + kPlainInterval;
    stream_ << line(now) + '\n' << std::flush;
  } else if (!line_open_) {
    next_update_ = now + kTerminalInterval;
    // A line that fills the terminal would wrap, and could not be rewritten.
    const std::string text = printable(line(now), terminal_columns_ - 1);
    stream_ << fmt::format("\r{:<{}}", text, columns_drawn_) << std::flush;
    columns_drawn_ = std::max(columns_drawn_, text.size());
  }
}

void Progress::ended(const std::string& run, std::string_view status, Cycle cycles, Time now) {
  const auto running = find(run);
  const double elapsed = seconds(running->start, now);
  running_.erase(running);
  erase();
  stream_ << fmt::format("[{}/{}] {}: {} at cycle {} ({:.1f} s, {:.0f} kHz)\n", ++ended_count_, run_count_, run, status,
                         with_commas(cycles), elapsed, kilohertz(cycles, elapsed))
          << std::flush;
}

void Progress::make_way(bool leaves_line_open) {
  erase();
  line_open_ = leaves_line_open;
}

std::vector<Progress::Running>::iterator Progress::find(const std::string& run) {
  return std::find_if(running_.begin(), running_.end(), [&run](const Running& one) { return one.name == run; });
}

std::string Progress::line(Time now) const {
  enum Detail { kFull, kShortCycle, kInitials };
  const auto describe = [&](Detail detail) {
    std::string text = fmt::format("[{}/{}]", ended_count_, run_count_);
    for (const Running& run : running_) {
      text += (&run == &running_.front() ? " " : " | ") + run.name;
      text += detail == kFull ? ": cycle " + with_commas(run.cycle)
                              : fmt::format(" {:.2f}M", static_cast<double>(run.cycle) / 1e6);
      if (!run.activity.empty()) text += detail == kInitials ? ' ' + initials(run.activity) : " [" + run.activity + ']';
      text += fmt::format(", {:.0f} kHz", kilohertz(run.cycle, seconds(run.start, now)));
    }
    return printable(text, text.size());
  };
  for (const Detail detail : {kFull, kShortCycle}) {
    if (std::string text = describe(detail); terminal_columns_ == 0 || text.size() < terminal_columns_) return text;
  }
  return describe(kInitials);
}

void Progress::erase() {
  if (columns_drawn_ != 0) stream_ << fmt::format("\r{:{}}\r", "", columns_drawn_) << std::flush;
  columns_drawn_ = 0;
}

}  // namespace vp
