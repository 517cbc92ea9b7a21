#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/text.h"
#include "platform/experiment/sweep/sweep_runner.h"

namespace vp::sweep {
namespace {

std::string rough_time(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 90 * 60 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

void SweepProgress::preparing(std::size_t point, std::size_t points) {
  update([&] { return fmt::format("Preparing point {} of {}", with_commas(point + 1), with_commas(points)); });
}

void SweepProgress::expect(std::size_t runs) {
  if (done_ == 0) start_ = terminal_.now();
  total_ = done_ + runs;
}

void SweepProgress::running(std::size_t tasks) {
  update([&] {
    std::string line = fmt::format("[{}/{}] {} running", done_, total_, tasks);
    if (unfinished_ != 0) line += fmt::format(", {} did not finish", unfinished_);
    if (done_ == 0) return line;
    // Those that are running count as half done.
    const double worked = static_cast<double>(done_) + static_cast<double>(tasks) / 2;
    const double left = seconds_since(start_) * std::max(static_cast<double>(total_) / worked - 1, 0.0);
    return fmt::format("{}, about {} left", line, rough_time(left));
  });
}

void SweepProgress::ended(const Task& task) {
  ++done_;
  if (!task.finished()) ++unfinished_;
}

}  // namespace vp::sweep
