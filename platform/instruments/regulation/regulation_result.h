#pragma once

#include <cstdint>
#include <optional>

#include "models/bus/cycle.h"

namespace vp {

/// One core under firmware that halts cores. What only the firmware can tell is absent unless it keeps the log of
/// vp/regulator_log.h: debts, overshoots and missed periods.
struct Regulation {
  /// Tokens per period; none for firmware that takes no budgets from the cores' shares.
  std::optional<std::int64_t> budget{};
  /// The weighted tally of the measured region over the budget for that time: 1 is the whole budget.
  std::optional<double> budget_used{};
  /// Over the whole run: the halts that took effect, the lowest level as a positive number of tokens (0 if it
  /// was never negative), and the longest time from the APMU raising a halt until the core slept.
  std::uint64_t halts = 0;
  std::optional<std::int64_t> deepest_debt{};
  Cycle worst_halt_delay = 0;
  double mean_halt_delay = 0;
  /// The deepest debt in periods' budgets.
  std::optional<double> overshoot{};
  /// The same for all cores: the PE's longest loop (0 if it never waits), and the periods that passed without a poll.
  Cycle loop_cycles = 0;
  std::optional<std::uint64_t> missed_periods{};
  /// The overshoot from the start of the measured region on. At boot a core runs up a debt before it can be halted.
  std::optional<double> measured_overshoot{};
  /// The same for all cores: deadlines that had passed when the PE came to wait for them, and the firmware's period.
  std::uint64_t late_timers = 0;
  std::optional<Cycle> period{};
};

template <typename Visit>
void visit_fields(Regulation& regulation, const Visit& visit) {
  visit("budget", regulation.budget);
  visit("budget_used", regulation.budget_used);
  visit("halts", regulation.halts);
  visit("deepest_debt", regulation.deepest_debt);
  visit("worst_halt_delay", regulation.worst_halt_delay);
  visit("mean_halt_delay", regulation.mean_halt_delay);
  visit("overshoot", regulation.overshoot);
  visit("measured_overshoot", regulation.measured_overshoot);
  visit("loop_cycles", regulation.loop_cycles);
  visit("missed_periods", regulation.missed_periods);
  visit("late_timers", regulation.late_timers);
  visit("period", regulation.period);
}

}  // namespace vp
