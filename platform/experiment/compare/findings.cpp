#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/suggest.h"
#include "common/text.h"
#include "platform/experiment/compare/compare.h"
#include "platform/scenario/fidelity.h"

namespace vp::compare {
namespace {

constexpr std::string_view kFinished = "finished";

Verdict judge(const Move& move) {
  if (!move.guard) return Verdict::kMoved;
  if (!move.after) return Verdict::kRegressed;
  constexpr double kRounding = 1e-12;  // So that exactly the tolerance passes.
  const double change = *move.after - move.before;
  if (std::abs(change) <= std::abs(move.before) * (move.guard->percent / 100 + kRounding)) return Verdict::kWithin;
  if (const std::optional<double> harmless = move.guard->harmless_up_to) {
    if (*move.after <= *harmless) return move.before > *harmless ? Verdict::kBetter : Verdict::kWithin;
  }
  const Worse worse = move.guard->worse;
  return worse == Worse::kEither || (worse == Worse::kHigher) == (change > 0) ? Verdict::kRegressed : Verdict::kBetter;
}

class Finder {
 public:
  Finder(const Tolerances& tolerances, const Scope& scope) : tolerances_(tolerances), scope_(scope) {}

  Findings find(const Snapshot& before, const Snapshot& after) {
    if (before.scenario != after.scenario) {
      note("the scenario was {} and is {}", in_quotes(before.scenario), in_quotes(after.scenario));
    }
    // A capture holds only the runs that somebody made, and so can answer only some checks.
    from_board_ = scope_.across_fidelities && !after.runs.empty() && after.runs.front().fidelity == kBoardFidelity;
    std::map<std::string, const RunSnapshot*> unmatched;
    for (const RunSnapshot& run : after.runs) unmatched[run.name] = &run;
    for (const RunSnapshot& run : before.runs) {
      if (from_board_ && !unmatched.contains(run.name)) {
        note("{} was not run on the board", run.name);
        continue;
      }
      Case& result = findings_.runs.emplace_back(Case{run.name});
      if (const auto match = unmatched.extract(run.name)) {
        compare_run(run, *match.mapped(), result);
      } else {
        const auto fault = after.faults.find(run.name);
        result.failures.push_back("the run is missing" + (fault == after.faults.end() ? "" : ": " + fault->second));
      }
    }
    std::vector<std::string> added;
    added.reserve(unmatched.size());
    for (const auto& [name, run] : unmatched) added.push_back(name);
    if (findings_.runs.empty()) findings_.runs.push_back({"all runs", {"none of them was run on the board"}});
    if (!added.empty()) note("new runs, with nothing to compare: {}", name_list(added));
    std::vector<std::string> lost;
    for (const auto& [name, fault] : after.faults) lost.push_back(name);
    if (!lost.empty()) note("runs that gave no result: {}", name_list(lost));
    // In one line each, since a later version of vp may add many.
    if (!keys_added_.empty()) note("keys that are new: {}", name_list({keys_added_.begin(), keys_added_.end()}));
    if (!keys_gone_.empty()) note("keys that are gone: {}", name_list({keys_gone_.begin(), keys_gone_.end()}));
    compare_checks(before, after);
    return std::move(findings_);
  }

 private:
  template <typename... Values>
  void note(fmt::format_string<Values...> format, Values&&... values) {
    findings_.notes.push_back(fmt::format(format, std::forward<Values>(values)...));
  }

  void compare_run(const RunSnapshot& before, const RunSnapshot& after, Case& result) {
    compare_keys(before, after, result);
    if (before.status == after.status) {
      if (after.status != kFinished) note("{} has the status '{}' on both sides", after.name, after.status);
      compare_figures(before, after, result);
    } else if (after.status == kFinished) {
      note("{} had the status '{}' and now finishes, so its figures are not compared", after.name, before.status);
    } else {
      result.failures.push_back(fmt::format("the status was '{}' and is '{}'", before.status, after.status));
    }
  }

  void compare_keys(const RunSnapshot& before, const RunSnapshot& after, Case& result) {
    const auto fidelity_changed = [&](const std::string& key, const std::string& was, const std::string& is) {
      if (scope_.across_fidelities) {
        findings_.changed_keys[{key, was, is}].push_back(after.name);
      } else {
        result.failures.push_back(fmt::format("{} was {} and is {}", key, was, is));
      }
    };
    if (before.fidelity != after.fidelity) fidelity_changed("fidelity", before.fidelity, after.fidelity);
    for (const auto& [key, was] : before.config) {
      const auto is = after.config.find(key);
      if (is == after.config.end()) {
        if (!from_board_) keys_gone_.insert(key);
      } else if (key == "fidelity" || is->second == was) {
        continue;
      } else if (!key.ends_with(".fidelity") || key.starts_with(kParameterPrefix)) {
        findings_.changed_keys[{key, was, is->second}].push_back(after.name);
      } else if (before.fidelity == after.fidelity) {
        fidelity_changed(key, was, is->second);
      }
    }
    for (const auto& [key, is] : after.config) {
      if (!before.config.contains(key)) keys_added_.insert(key);
    }
  }

  void compare_figures(const RunSnapshot& before, const RunSnapshot& after, Case& result) {
    std::vector<std::string> partial;
    for (const auto& [figure, was] : before.figures) {
      Move move{.figure = figure, .before = was, .guard = tolerances_.guard(before, figure)};
      if (const auto is = after.figures.find(figure); is != after.figures.end()) move.after = is->second;
      if (!move.after && scope_.across_fidelities) continue;
      if (move.guard) ++findings_.guarded_figures;
      move.partial = before.partial.contains(figure) || after.partial.contains(figure);
      if (move.partial && move.guard) partial.push_back(figure);
      if (move.after == was || !(scope_.all_figures || tolerances_.is_main(before, figure))) continue;
      move.verdict = judge(move);
      result.moves.push_back(move);
    }
    if (!partial.empty()) note("{} has guarded figures that are partial: {}", after.name, name_list(partial));
  }

  void compare_checks(const Snapshot& before, const Snapshot& after) {
    for (const auto& [name, was] : before.checks) {
      const auto found = after.checks.find(name);
      if (found == after.checks.end() && scope_.across_fidelities) continue;
      const std::string is = found == after.checks.end() ? "missing" : found->second;
      if (from_board_ && is == "skipped") continue;
      Case& result = findings_.checks.emplace_back(Case{name});
      if (is == was) continue;
      if (was == "passed" || was == "consistent" || is == "failed" || is == "refuted") {
        result.failures.push_back(fmt::format("it was '{}' and is '{}'", was, is));
      } else {
        note("{} was '{}' and is '{}'", name, was, is);
      }
    }
    for (const auto& [name, is] : after.checks) {
      if (!before.checks.contains(name)) note("{} is new, and is '{}'", name, is);
    }
  }

  const Tolerances& tolerances_;
  Scope scope_;
  bool from_board_ = false;
  Findings findings_;
  std::set<std::string> keys_added_;
  std::set<std::string> keys_gone_;
};

}  // namespace

bool Case::failed() const {
  return !failures.empty() || std::ranges::count(moves, Verdict::kRegressed, &Move::verdict) != 0;
}

bool Findings::failed() const {
  return std::ranges::any_of(runs, &Case::failed) || std::ranges::any_of(checks, &Case::failed);
}

Findings find_changes(const Snapshot& before, const Snapshot& after, const Tolerances& tolerances, const Scope& scope) {
  return Finder(tolerances, scope).find(before, after);
}

}  // namespace vp::compare
