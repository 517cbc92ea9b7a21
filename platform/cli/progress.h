#pragma once

#include <chrono>
#include <cstddef>
#include <ostream>
#include <string>
#include <vector>

#include "models/bus/cycle.h"

namespace vp {

/// Shows each running run's cycle, speed and cores: on a terminal in one line that is rewritten, otherwise in a plain
/// line now and then.
class Progress {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// `terminal_columns` is 0 if `stream` is not a terminal.
  Progress(std::ostream& stream, std::size_t terminal_columns, std::size_t run_count, Time now);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  /// Says kFastAdvice if a run is still going on after kLongOnRtl.
  void advise_fast(Time now);

  void started(const std::string& run, Time now);
  void advanced(const std::string& run, Cycle cycle, Time now);
  /// `cores` has "function()" or a word for each, between commas.
  void set_activity(const std::string& run, std::string_view cores) { find(run)->activity = cores; }
  /// Leaves a line that says how the run ended.
  void ended(const std::string& run, std::string_view status, Cycle cycles, Time now);

  /// Call before anything else is printed. If that leaves a line open, a terminal gets no progress until it is closed.
  void make_way(bool leaves_line_open);

 private:
  struct Running {
    std::string name;
    Time start;
    Cycle cycle = 0;
    std::string activity{};
  };

  std::vector<Running>::iterator find(const std::string& run);
  std::string line(Time now) const;
  void erase();

  std::ostream& stream_;
  std::size_t terminal_columns_;
  std::size_t run_count_;
  std::size_t ended_count_ = 0;
  std::vector<Running> running_;
  Time next_update_;
  Time advice_due_ = Time::max();
  std::size_t columns_drawn_ = 0;
  bool line_open_ = false;
};

}  // namespace vp
