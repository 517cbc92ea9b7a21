#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "platform/experiment/run_store.h"

namespace vp {

using Time = std::chrono::steady_clock::time_point;

/// Where a command talks to its user.
struct Terminal {
  std::ostream& out;
  std::ostream& err;
  /// 0 if `err` is not a terminal.
  std::size_t columns = 0;
  /// No progress is shown. Notices and the guests' output still are.
  bool quiet = false;
  std::function<Time()> now = std::chrono::steady_clock::now;
};

/// Each only once.
void print_notices(const std::vector<std::string>& notices, std::ostream& err);

/// Hears from an executor how its tasks fare. A subclass words that as a line, which is rewritten on a terminal, and
/// else printed now and then.
class Progress {
 public:
  explicit Progress(Terminal terminal);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  virtual ~Progress() { make_way(); }

  /// Several times a second, with the number of tasks that are being simulated.
  virtual void running(std::size_t /*tasks*/) {}
  /// The task is settled.
  virtual void ended(const Task& /*task*/) {}
  // These come only from the local executor.
  virtual void started(const Task& /*task*/) {}
  virtual void advanced(const Task& /*task*/, Cycle /*cycle*/) {}
  virtual void console(const Task& /*task*/, std::string_view /*bytes*/) {}
  /// "function()" or a word for each core, between commas.
  virtual void activity(const Task& /*task*/, std::string_view /*cores*/) {}
  virtual void warning(const Task& /*task*/, std::string_view /*text*/) {}
  virtual void interrupted(const Task& /*task*/, std::string_view /*state*/) {}

  void notice(const std::string& text);
  /// Recommends --fidelity fast, once, if tasks are still running in half a minute.
  void advise_fast();
  /// Call before anything else is printed. If that leaves a line open, a terminal gets no progress until it is closed.
  void make_way(bool leaves_line_open = false);

 protected:
  /// Shows the line, if it is time for one.
  void update(const std::function<std::string()>& line);
  double seconds_since(Time time) const { return std::chrono::duration<double>(terminal_.now() - time).count(); }

  const Terminal terminal_;

 private:
  Time next_update_;
  Time advice_due_ = Time::max();
  std::size_t columns_drawn_ = 0;
  bool line_open_ = false;
};

}  // namespace vp
