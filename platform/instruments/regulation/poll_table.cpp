#include "platform/instruments/regulation/poll_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "platform/instruments/regulation/tokens.h"

namespace vp {

PollTable::PollTable(const std::filesystem::path& file) : file_(file) {
  file_.write("iter,cycle,core,llc_rd,llc_wr,mem_rd,mem_wr,decision,token\n");
}

void PollTable::measure(Cycle from, Cycle to) {
  const bool begins = std::exchange(region_start_, from) != from;
  for (Core& sums : cores_) {
    if (begins) sums.deepest_measured_debt = 0;
    sums.periods.measure(from, to);
  }
}

void PollTable::add(std::uint64_t poll, Cycle cycle, unsigned core, const PollRow& row) {
  const char decision = row.decision == VP_DECISION_HALT ? 'H' : row.decision == VP_DECISION_RESUME ? 'R' : '-';
  file_.write(fmt::format("{},{},{},{},{},{}\n", poll, cycle, core, fmt::join(row.requests, ","), decision, row.level));
  Core& sums = cores_.at(core);
  sums.deepest_debt = std::max(sums.deepest_debt, -row.level);
  if (cycle >= region_start_) sums.deepest_measured_debt = std::max(sums.deepest_measured_debt, -row.level);
  sums.halts += decision == 'H' ? 1 : 0;
  sums.resumes += decision == 'R' ? 1 : 0;
  sums.periods.add(cycle, row);
}

Regulation PollTable::regulation(unsigned core, const RegulatorConfig& regulator, std::int64_t budget,
                                 const RunResult& result) const {
  const Core& sums = cores_.at(core);
  const auto in_budgets = [budget](std::int64_t tokens) {
    return budget > 0 ? static_cast<double>(tokens) / static_cast<double>(budget) : 0;
  };
  return {.budget = budget,
          .budget_used = budget_used(regulator, budget, result, core),
          .halts = std::max(sums.halts, sums.resumes),  // MemGuard logs only the resumes.
          .deepest_debt = sums.deepest_debt,
          .overshoot = in_budgets(sums.deepest_debt),
          .measured_overshoot = in_budgets(sums.deepest_measured_debt)};
}

void PollTable::add_periods(RunResult& result, unsigned cores) const {
  for (unsigned core = 0; core < cores; ++core)
    result.stats.set(core_path(core, "periods"), cores_[core].periods.means());
}

}  // namespace vp
