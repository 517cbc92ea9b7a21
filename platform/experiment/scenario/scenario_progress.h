#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/experiment/progress.h"

namespace vp {

/// Turns the bytes of one run's UART into what is printed.
class ConsoleRelay {
 public:
  /// With no label, bytes pass unchanged and at once. With one, whole lines come out behind it, so that runs can mix.
  explicit ConsoleRelay(std::string label = {}) : label_(std::move(label)) {}

  std::string pass(std::string_view bytes);
  /// Ends the last line, if the guest left it open.
  std::string finish();

 private:
  std::string label_;
  std::string held_;
  bool line_open_ = false;
};

/// Shows each running run's console, warnings, cycle, speed and cores, and leaves a line that says how it ended.
class ScenarioProgress : public Progress {
 public:
  /// If `labelled`, each line of a console comes behind its run's name.
  ScenarioProgress(Terminal terminal, std::size_t run_count, bool labelled)
      : Progress(std::move(terminal)), run_count_(run_count), labelled_(labelled) {}

  void started(const Task& task) override;
  void advanced(const Task& task, Cycle cycle) override;
  void console(const Task& task, std::string_view bytes) override { print(find(task)->console.pass(bytes)); }
  void activity(const Task& task, std::string_view cores) override { find(task)->activity = cores; }
  void warning(const Task& task, std::string_view text) override;
  void interrupted(const Task& task, std::string_view state) override;
  void ended(const Task& task) override;

 private:
  struct Running {
    const Task* task;
    Time start;
    ConsoleRelay console;
    Cycle cycle = 0;
    std::string activity{};
  };

  std::vector<Running>::iterator find(const Task& task);
  std::string line() const;
  void print(const std::string& console);
  /// After the warnings that are still to be shown.
  void print_problem(const std::string& text);

  std::size_t run_count_;
  bool labelled_;
  std::size_t ended_count_ = 0;
  std::vector<Running> running_;
  Time start_ = terminal_.now();
  std::string warnings_;
};

}  // namespace vp
