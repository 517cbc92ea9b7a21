#include "platform/experiment/sweep/sweep_progress.h"

#include <fmt/core.h>

#include <cmath>

#include "common/text.h"
#include "platform/scenario/fidelity.h"

namespace vp::sweep {
namespace {

std::string rough_time(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 90 * 60 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

SweepProgress::SweepProgress(std::ostream& stream, std::size_t terminal_columns, bool quiet, Clock::time_point now)
    : stream_(stream),
      terminal_columns_(terminal_columns),
      quiet_(quiet),
      next_update_(now + std::chrono::milliseconds(terminal_columns != 0 ? 200 : 2000)) {}

bool SweepProgress::is_due(Clock::time_point now) {
  if (quiet_ || now < next_update_) return false;
  next_update_ = now + std::chrono::milliseconds(terminal_columns_ != 0 ? 200 : 10'000);
  return true;
}

void SweepProgress::preparing(std::size_t point, std::size_t points) {
  if (is_due(Clock::now())) show(fmt::format("Preparing point {} of {}", with_commas(point + 1), with_commas(points)));
}

void SweepProgress::expect(std::size_t runs, Clock::time_point now) {
  if (done_ == 0) start_ = now;
  total_ = done_ + runs;
}

void SweepProgress::running(std::size_t runs, Clock::time_point now) {
  if (!is_due(now)) return;
  if (now >= advice_due_) {
    advice_due_ = Clock::time_point::max();
    notice(std::string(kFastAdvice));
  }
  std::string line = fmt::format("[{}/{}] {} running", done_, total_, runs);
  if (unfinished_ != 0) line += fmt::format(", {} did not finish", unfinished_);
  if (done_ != 0) {
    // Those that are running count as half done.
    const double worked = static_cast<double>(done_) + static_cast<double>(runs) / 2;
    const double elapsed = std::chrono::duration<double>(now - start_).count();
    line +=
        fmt::format(", about {} left", rough_time(elapsed * std::max(static_cast<double>(total_) / worked - 1, 0.0)));
  }
  show(line);
}

void SweepProgress::advise_fast(Clock::time_point now) { advice_due_ = now + kLongOnRtl; }

void SweepProgress::ended(bool finished) {
  ++done_;
  if (!finished) ++unfinished_;
}

void SweepProgress::notice(const std::string& text) {
  erase();
  stream_ << fmt::format("vp: notice: {}\n", text) << std::flush;
}

void SweepProgress::show(const std::string& line) {
  is_drawn_ = terminal_columns_ != 0;
  const std::size_t width = terminal_columns_ - 1;  // A line that filled the terminal would wrap.
  stream_ << (is_drawn_ ? fmt::format("\r{:<{}}", printable(line, width), width) : line + '\n') << std::flush;
}

void SweepProgress::erase() {
  if (is_drawn_) stream_ << fmt::format("\r{:{}}\r", "", terminal_columns_ - 1) << std::flush;
  is_drawn_ = false;
}

}  // namespace vp::sweep
