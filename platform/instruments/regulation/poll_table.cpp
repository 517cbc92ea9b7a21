#include "platform/instruments/regulation/poll_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "common/text.h"
#include "platform/instruments/regulation/tokens.h"

namespace vp {

void Periods::measure(Cycle from, Cycle to) {
  if (std::exchange(from_, from) != from) since_start_ = measured_ = {};
  if (std::exchange(to_, to) < to) measured_ = since_start_;
}

void Periods::add(Cycle ended, const PollRow& row) {
  if (std::exchange(began_, ended) >= from_) {
    Sums& sums = since_start_[kind_];
    ++sums.count;
    for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) sums.requests[cost] += row.requests[cost];
    if (ended <= to_) measured_[kind_] = sums;
  }
  const Kind without_command = kind_ == kAfterHalt || kind_ == kHalted ? kHalted : kFull;
  kind_ = row.decision == VP_DECISION_HALT     ? kAfterHalt
          : row.decision == VP_DECISION_RESUME ? kAfterResume
                                               : without_command;
}

Json Periods::means() const {
  Json json;
  for (std::size_t kind = 0; kind < measured_.size(); ++kind) {
    const auto& [count, requests] = measured_[kind];
    Json& means = json[kPeriodKinds[kind]] = {{"count", count}};
    // Null without such a period, so that no expectation holds by default.
    for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost)
      means[kRequestKinds[cost]] = count == 0 ? Json() : Json(static_cast<double>(requests[cost]) / count);
  }
  return json;
}

PollTable::PollTable(const std::filesystem::path& file) : file_(file) {
  file_.write(fmt::format("{}\n", fmt::join(poll_columns(), ",")));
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

const std::vector<std::string>& poll_columns() {
  static const std::vector<std::string> columns = {"iter",   "cycle",  "core",     "llc_rd", "llc_wr",
                                                   "mem_rd", "mem_wr", "decision", "token"};
  return columns;
}

PollReader::PollReader(CsvReader& csv, std::vector<std::string> needed, const char* hint)
    : csv_(csv), needed_(std::move(needed)) {
  for (const std::string& column : needed_) {
    if (!csv.has(column)) csv.fail({}, "the column '" + column + "' is missing", hint);
  }
}

std::optional<LoggedPoll> PollReader::next() {
  constexpr std::uint64_t kLargest = std::uint64_t{1} << 53;
  if (!csv_.next_row()) return std::nullopt;
  const auto needs = [this](std::string_view column) { return std::ranges::count(needed_, column) != 0; };
  const auto number = [&](const char* column, std::uint64_t most) {
    return needs(column) ? csv_.required_number(column, most) : 0;
  };
  LoggedPoll poll{number("iter", UINT32_MAX), number("cycle", kLargest),
                  static_cast<unsigned>(number("core", VP_MAX_CORES))};
  auto* requests = poll.row.requests.data();
  for (const char* column : {"llc_rd", "llc_wr", "mem_rd", "mem_wr"}) *requests++ = number(column, UINT32_MAX);
  const std::string_view decision = csv_.cell("decision");
  if (decision == "H" || decision == "h") {
    poll.row.decision = VP_DECISION_HALT;
  } else if (decision == "R" || decision == "r") {
    poll.row.decision = VP_DECISION_RESUME;
  } else if (!decision.empty() && decision != "-") {
    csv_.fail(decision, "unknown decision " + in_quotes(decision), "use H, R or -");
  }
  const std::string_view token = csv_.cell("token");
  poll.row.level = needs("token") && token.starts_with('-')
                       ? -static_cast<std::int64_t>(csv_.to_number(token.substr(1), "token", kLargest))
                       : static_cast<std::int64_t>(number("token", kLargest));
  return poll;
}

}  // namespace vp
