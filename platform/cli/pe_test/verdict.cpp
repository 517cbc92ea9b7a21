#include "platform/cli/pe_test/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

namespace vp::pe_test {
namespace {

bool holds(const MetricCheck& check, std::uint32_t value) {
  if (value == check.bound) return check.relation.ends_with('=');
  return check.relation.starts_with(value < check.bound ? '<' : '>');
}

void check_decisions(const TestCase& test, const Outcome& outcome, std::vector<std::string>& failures) {
  std::set<std::tuple<unsigned, Command, Cycle>> unclaimed;
  for (const auto& [cycle, core, command] : outcome.decisions) unclaimed.emplace(core, command, cycle);
  std::vector<DecisionCheck> needed;
  std::vector<DecisionCheck> allowed;
  for (const DecisionCheck& check : test.decisions) (check.command ? needed : allowed).push_back(check);

  // Each check takes one decision. Where spans overlap, the earliest deadline first finds a pairing if there is one.
  std::ranges::stable_sort(needed, {}, [](const DecisionCheck& check) { return check.span.to; });
  for (const auto& [where, span, core, command] : needed) {
    const auto first = unclaimed.lower_bound({core, *command, span.from});
    if (first != unclaimed.upper_bound({core, *command, span.to})) {
      unclaimed.erase(first);
    } else {
      failures.push_back(fmt::format("{}: failed: no {} of core{} in cycles {} to {}", where, word_for(*command), core,
                                     span.from, span.to));
    }
  }
  for (const Decision& decision : outcome.decisions) {
    const auto allows = [&](const DecisionCheck& any) {
      return any.core == decision.core && any.span.holds(decision.cycle);
    };
    if (!unclaimed.contains({decision.core, decision.command, decision.cycle}) || std::ranges::any_of(allowed, allows))
      continue;
    failures.push_back(fmt::format("vp: failed: unexpected {} of core{} in cycle {}", word_for(decision.command),
                                   decision.core, decision.cycle));
  }
}

}  // namespace

std::vector<std::string> failures_of(const TestCase& test, const Outcome& outcome) {
  std::vector<std::string> failures;
  if (test.checks_decisions) check_decisions(test, outcome, failures);
  for (const MetricCheck& check : test.metrics) {
    const Cycle cycle = check.cycle.value_or(test.last_cycle);
    const std::uint32_t value = outcome.metrics.at(cycle).at(check.metric);
    if (holds(check, value)) continue;
    failures.push_back(fmt::format("{}: failed: expected {} {} {}, but it is {} in cycle {}", check.where, check.metric,
                                   check.relation, check.bound, value, cycle));
  }
  return failures;
}

}  // namespace vp::pe_test
