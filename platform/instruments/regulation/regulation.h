#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "platform/guest/image.h"
#include "platform/instruments/regulation/halt_watch.h"
#include "platform/instruments/regulation/loop_watch.h"
#include "platform/instruments/regulation/parameters.h"
#include "platform/instruments/regulation/regulator_log.h"
#include "platform/instruments/regulation/timer_watch.h"
#include "platform/sim/run_config.h"
#include "platform/sim/run_result.h"

namespace vp {

/// Watches whatever firmware halts the cores from outside, and drains the log of vp/regulator_log.h if it keeps one.
class RegulationWatch {
 public:
  /// Before elaboration. `firmware` may be null.
  RegulationWatch(Soc& soc, const RunConfig& config, const Image* firmware, const std::filesystem::path& folder);

  /// Call whenever the clock has stopped, and at least every RegulatorLog::kDrainCycles. `region_start` is 0 until
  /// the measured region begins.
  void serve(Cycle region_start);
  const std::deque<HaltWatch>& halts() const { return halts_; }
  bool has_log() const { return log_.has_value(); }
  /// Why the run cannot go on.
  std::optional<std::string> fault() const;
  /// How long the firmware is known to take from one decision to the next.
  Cycle polling_cycles() const;
  /// For a halted core that will be resumed: the cycle by which the regulator's next sign of life is due. Otherwise 0.
  Cycle expected_until(unsigned core) const;
  /// After the cores' tallies are in `result`. Warns if the PE did not hold the period, or halts came to nothing.
  void finish(RunResult& result);

 private:
  void warn_of_lost_halts(std::vector<std::string>& warnings) const;
  bool regulates() const;
  /// The firmware's parameter `period`, or else what a regulator's timers were set for.
  std::optional<Cycle> period(const TimerWatch::Figures& timers) const;
  /// The figures that depend on the firmware's settings and log.
  Regulation account_of(unsigned core, const RunResult& result) const;

  Soc& soc_;
  const RunConfig& config_;
  const Image* firmware_;
  RegulatorConfig settings_;
  std::deque<HaltWatch> halts_;
  std::optional<RegulatorLog> log_;
  std::optional<LoopWatch> loop_;
  std::optional<TimerWatch> timers_;
  bool log_overrun_ = false;
};

}  // namespace vp
