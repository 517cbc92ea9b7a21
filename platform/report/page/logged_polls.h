#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "platform/instruments/series/binned_series.h"

namespace vp::page {

/// What the report plots of one core's rows in regulator.csv. Its size does not grow with the log's.
struct LoggedCore {
  struct Poll {
    Cycle time = 0;
    double level = 0;
    /// The last command, this poll's included, was a halt.
    bool halted = false;
  };

  /// Tokens.
  BinnedSeries level;
  /// In percent: the time between a halt command and its resume, and the weighted requests over the peak rate.
  BinnedSeries halted;
  BinnedSeries bandwidth;
  /// Consecutive polls around the one with the lowest level.
  std::vector<Poll> close_up;
  std::size_t polls = 0;
};

struct LoggedPolls {
  /// What is known of the run from elsewhere.
  struct Settings {
    /// The time between polls, for a log without cycles.
    std::optional<double> period;
    /// For each of the log's four kinds of request, the cycles that one is worth at the peak rate.
    std::optional<std::array<double, 4>> costs;
  };

  /// Or else times are the polls' numbers.
  bool in_cycles = false;
  std::array<LoggedCore, VP_NUM_CORES> cores;
};

/// A log without a `core` column, as the board's, is core 0's. Throws InputError.
LoggedPolls read_logged_polls(const std::filesystem::path& file, const LoggedPolls::Settings& settings);

}  // namespace vp::page
