#pragma once

#include <array>
#include <cstdint>
#include <istream>
#include <optional>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/cycle.h"

namespace vp {

/// A core's mean requests in the polling periods of one kind.
struct PeriodMeans {
  std::uint64_t count = 0;
  /// None without such a period, so that no expectation holds by default.
  std::optional<double> llc_reads{};
  std::optional<double> llc_writes{};
  std::optional<double> mem_reads{};
  std::optional<double> mem_writes{};
};

/// By what the regulator had last told the core when the period began.
struct Periods {
  /// It was running, and got no command.
  PeriodMeans full;
  PeriodMeans after_halt;
  /// It was halted, and got no command.
  PeriodMeans halted;
  PeriodMeans after_resume;
};

/// Sorts the rows of a regulator.csv whose periods lie wholly between the cycles `from` and `to`. The board's log,
/// which has no `core` and no `cycle`, can be read too: it is core 0's, and the bounds are then row numbers.
std::array<Periods, VP_NUM_CORES> sort_periods(std::istream& log, Cycle from, Cycle to);

template <typename Visit>
void visit_fields(PeriodMeans& means, const Visit& visit) {
  visit("count", means.count);
  visit("llc_reads", means.llc_reads);
  visit("llc_writes", means.llc_writes);
  visit("mem_reads", means.mem_reads);
  visit("mem_writes", means.mem_writes);
}

template <typename Visit>
void visit_fields(Periods& periods, const Visit& visit) {
  visit("full", periods.full);
  visit("after_halt", periods.after_halt);
  visit("halted", periods.halted);
  visit("after_resume", periods.after_resume);
}

}  // namespace vp
