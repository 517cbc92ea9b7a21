#pragma once

#include <cstdint>
#include <optional>

#include "platform/sim/run_result.h"

namespace vp {

/// One core under firmware that halts cores. register.cpp says what each field means.
struct Regulation {
  std::optional<std::int64_t> budget{};
  std::optional<double> budget_used{};
  std::uint64_t halts = 0;
  std::optional<std::int64_t> deepest_debt{};
  Cycle worst_halt_delay = 0;
  double mean_halt_delay = 0;
  std::optional<double> overshoot{};
  Cycle loop_cycles = 0;
  std::optional<std::uint64_t> missed_periods{};
  std::optional<double> measured_overshoot{};
  std::uint64_t late_timers = 0;
  std::optional<Cycle> period{};
};
VP_JSON_FIELDS(Regulation, budget, budget_used, halts, deepest_debt, worst_halt_delay, mean_halt_delay, overshoot,
               measured_overshoot, loop_cycles, missed_periods, late_timers, period)

inline std::optional<Regulation> regulation_of(const RunResult& result, unsigned core) {
  return result.stats.get<std::optional<Regulation>>(result.path_of(core, "regulation"));
}
inline double bandwidth_of(const RunResult& result, unsigned core) {
  return result.stats.get<double>(result.path_of(core, "bandwidth_percent"));
}

}  // namespace vp
