#include "platform/experiment/scenario/scenario_progress.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"

namespace vp {
namespace {

double kilohertz(Cycle cycles, double seconds) { return seconds > 0 ? static_cast<double>(cycles) / seconds / 1e3 : 0; }

/// "r" for a core that runs a function, and else its word's initial.
std::string initials(std::string_view activity) {
  std::string letters;
  for (const std::string_view word : split(activity, ','))
    letters += word.ends_with("()") ? "r" : trim(word).substr(0, 1);
  return letters;
}

}  // namespace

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

void ScenarioProgress::started(const Task& task) {
  // A label would hold back a prompt until its line ends.
  const bool labelled = labelled_ && !task.config.debug.console;
  running_.push_back({&task, terminal_.now(), ConsoleRelay(labelled ? task.name() : "")});
}

void ScenarioProgress::advanced(const Task& task, Cycle cycle) {
  // Warnings are listed after the summary, so a command that is over at once need not print them twice.
  constexpr double kQuietSeconds = 0.5;
  find(task)->cycle = cycle;
  if (!warnings_.empty() && seconds_since(start_) >= kQuietSeconds) print_problem("");
  update([this] { return line(); });
}

void ScenarioProgress::warning(const Task& task, std::string_view text) {
  warnings_ += fmt::format("vp: warning: run '{}': {}\n", task.name(), text);
}

void ScenarioProgress::interrupted(const Task& task, std::string_view state) {
  print(find(task)->console.finish());
  // The terminal has echoed ^C.
  print_problem(fmt::format("\nvp: run '{}': {}\n", task.name(), state));
}

void ScenarioProgress::ended(const Task& task) {
  const auto run = find(task);
  print(run->console.finish());
  const Cycle cycles = task.result ? task.result->cycles : run->cycle;
  const double seconds = seconds_since(run->start);
  running_.erase(run);
  if (terminal_.quiet) return;
  make_way();
  terminal_.err << fmt::format("[{}/{}] {}: {} at cycle {} ({:.1f} s, {:.0f} kHz)\n", ++ended_count_, run_count_,
                               task.name(), task.result ? to_string(task.result->status) : "broke off",
                               with_commas(cycles), seconds, kilohertz(cycles, seconds))
                << std::flush;
}

std::vector<ScenarioProgress::Running>::iterator ScenarioProgress::find(const Task& task) {
  return std::ranges::find(running_, &task, &Running::task);
}

std::string ScenarioProgress::line() const {
  enum Detail { kFull, kShortCycle, kInitials };
  const auto describe = [&](Detail detail) {
    std::string text = fmt::format("[{}/{}]", ended_count_, run_count_);
    for (const Running& run : running_) {
      text += (&run == &running_.front() ? " " : " | ") + run.task->name();
      text += detail == kFull ? ": cycle " + with_commas(run.cycle)
                              : fmt::format(" {:.2f}M", static_cast<double>(run.cycle) / 1e6);
      if (!run.activity.empty()) text += detail == kInitials ? ' ' + initials(run.activity) : " [" + run.activity + ']';
      text += fmt::format(", {:.0f} kHz", kilohertz(run.cycle, seconds_since(run.start)));
    }
    return printable(text, text.size());
  };
  for (const Detail detail : {kFull, kShortCycle}) {
    if (std::string text = describe(detail); terminal_.columns == 0 || text.size() < terminal_.columns) return text;
  }
  return describe(kInitials);
}

void ScenarioProgress::print(const std::string& console) {
  if (console.empty()) return;
  make_way(console.back() != '\n');
  terminal_.out << console << std::flush;
}

void ScenarioProgress::print_problem(const std::string& text) {
  make_way();
  terminal_.err << std::exchange(warnings_, {}) + text << std::flush;
}

}  // namespace vp
