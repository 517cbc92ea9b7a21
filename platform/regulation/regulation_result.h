#pragma once

#include <cstdint>

#include "models/bus/cycle.h"

namespace vp {

/// One core under a regulator that keeps a log.
struct Regulation {
  /// Tokens per period.
  std::int64_t budget = 0;
  /// The weighted tally of the measured region over the budget for that time: 1 is the whole budget.
  double budget_used = 0;
  /// Over the whole run: the halts that took effect, the lowest level as a positive number of tokens (0 if it
  /// was never negative), and the longest time from the APMU raising a halt until the core slept.
  std::uint64_t halts = 0;
  std::int64_t deepest_debt = 0;
  Cycle worst_halt_delay = 0;
  double mean_halt_delay = 0;
  /// The deepest debt in periods' budgets.
  double overshoot = 0;
  /// The same for all cores: the PE's longest loop (0 without the runtime), and the periods that passed without a poll.
  Cycle loop_cycles = 0;
  std::uint64_t missed_periods = 0;
  /// The overshoot from the start of the measured region on. At boot a core runs up a debt before it can be halted.
  double measured_overshoot = 0;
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
}

}  // namespace vp
