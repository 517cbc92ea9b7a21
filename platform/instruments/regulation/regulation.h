#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/guest/image.h"
#include "platform/instruments/regulation/parameters.h"
#include "platform/instruments/regulation/regulator_log.h"
#include "platform/instruments/regulation/timer_watch.h"
#include "platform/sim/simulation.h"

namespace vp {

/// Watches whatever firmware halts the cores from outside, and drains the log of vp/regulator_log.h if it keeps one.
class RegulationWatch final : public Instrument {
 public:
  explicit RegulationWatch(Simulation& run);

  void serve() override;
  std::optional<Ending> verdict() const override;
  /// Warns if the PE did not hold the period, or halts came to nothing.
  void measure(RunResult& result) override;
  void serialize(Archive& archive) override;

  /// How long the firmware is known to take from one decision to the next.
  Cycle polling_cycles() const;
  /// For a halted core that will be resumed: the cycle by which the regulator's next sign of life is due. Otherwise 0.
  Cycle expected_until(unsigned core) const;

 private:
  /// That of the TimerWatch, in the SoC's cycles.
  Cycle latest_wait() const;
  void warn_of_lost_halts(std::vector<std::string>& warnings) const;
  bool regulates() const;
  /// The firmware's parameter `period`, or else what a regulator's timers were set for.
  std::optional<Cycle> period(const TimerWatch::Figures& timers) const;
  /// The figures that depend on the firmware's settings and log.
  Regulation account_of(unsigned core, const RunResult& result);

  Simulation& run_;
  Soc& soc_ = run_.soc;
  const RunConfig& config_ = run_.plan.config;
  const std::deque<HaltWatch>& halts_ = run_.halts;
  /// An empty image if there is none.
  const Image firmware_ = run_.plan.firmware.value_or(Image());
  /// It runs beside the stub or the driver, which answers its halts.
  const bool can_halt_ = run_.plan.firmware && run_.plan.has_halt_handler();
  RegulatorConfig settings_;
  std::optional<RegulatorLog> log_;
  std::optional<LoopWatch> loop_;
  /// Also without an image, since a program may load firmware of its own.
  TimerWatch timers_;
  bool log_overrun_ = false;
};

}  // namespace vp
