#pragma once

#include <chrono>
#include <ostream>
#include <string>

namespace vp::sweep {

/// Shows how many runs are done and the time left: on a terminal in one line that is rewritten, otherwise in a plain
/// line now and then.
class SweepProgress {
 public:
  using Clock = std::chrono::steady_clock;

  /// `terminal_columns` is 0 if `stream` is not a terminal. If `quiet`, only notices are printed.
  SweepProgress(std::ostream& stream, std::size_t terminal_columns, bool quiet, Clock::time_point now = Clock::now());
  SweepProgress(const SweepProgress&) = delete;
  SweepProgress& operator=(const SweepProgress&) = delete;
  ~SweepProgress() { erase(); }

  void preparing(std::size_t point, std::size_t points);
  /// So many runs are still to be simulated.
  void expect(std::size_t runs, Clock::time_point now = Clock::now());
  void running(std::size_t runs, Clock::time_point now = Clock::now());
  /// Says kFastAdvice if runs are still going on after kLongOnRtl.
  void advise_fast(Clock::time_point now = Clock::now());
  void ended(bool finished);
  void notice(const std::string& text);
  void erase();

 private:
  bool is_due(Clock::time_point now);
  void show(const std::string& line);

  std::ostream& stream_;
  std::size_t terminal_columns_;
  bool quiet_;
  Clock::time_point start_;
  Clock::time_point next_update_;
  Clock::time_point advice_due_ = Clock::time_point::max();
  std::size_t done_ = 0;
  std::size_t unfinished_ = 0;
  std::size_t total_ = 0;
  bool is_drawn_ = false;
};

}  // namespace vp::sweep
