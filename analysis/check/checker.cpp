#include "analysis/check/checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "analysis/check/describe.h"
#include "analysis/check/exact_totals.h"
#include "analysis/check/method.h"
#include "analysis/check/one_constraint.h"
#include "analysis/check/test_plan.h"
#include "common/input_error.h"
#include "common/text.h"

namespace vp::cone {
namespace {

constexpr const char* kOneSampleReason =
    "one sample shows nothing of its noise: give more samples, a tolerance, or ask for an exact test";

void require_valid(const CheckOptions& options) {
  if (!(options.level > 0 && options.level < 1)) {
    throw InputError(fmt::format("the level {} is not between 0 and 1", options.level), {.hint = "try 0.99"});
  }
  if (options.tolerance && !(*options.tolerance >= 0 && *options.tolerance < 1)) {
    throw InputError(fmt::format("the tolerance {} is not at least 0 and below 1", *options.tolerance),
                     {.hint = "0.01 allows each counter a bias of 1%"});
  }
}

/// Both sides of an equality have one text, and several series may make one remark.
void add_once(std::vector<std::string>& texts, std::string text) {
  if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
}

/// Those that can be tested, which share the error level by their number of constraints.
std::vector<Method> methods_for(const std::vector<Series>& plan, const CheckOptions& options) {
  const auto weight = [&](const Series& series) {
    const bool testable = can_test(series.observation(), series.whole().size(), options);
    return testable ? std::max(1.0, static_cast<double>(series.constraints().size())) : 0;
  };
  double total = 0;
  for (const Series& series : plan) total += weight(series);
  std::vector<Method> methods;
  for (const Series& series : plan) {
    if (weight(series) > 0) methods.emplace_back(series, options, error_level(options) * weight(series) / total);
  }
  return methods;
}

void describe_gaps(const Observation& observation, const Model& model, Verdict& verdict) {
  for (std::size_t counter = 0; counter < observation.counters(); ++counter) {
    const std::uint64_t missing = observation.samples() - observation.samples_with(counter);
    if (!observation.measured(counter)) {
      verdict.unmeasured.push_back(model.counters[counter]);
    } else if (missing != 0) {
      verdict.notes.push_back(fmt::format("{} is missing from {} of {} samples, which its constraints go without",
                                          model.counters[counter], with_commas(missing),
                                          with_commas(observation.samples())));
    }
  }
}

/// Lists the constraints that stood but are in doubt. Gives the reason for the first, if there is one.
std::string weigh_doubts(const Method& method, const Findings& findings, const Remarks& remarks, Verdict& verdict) {
  const Series& series = method.series();
  const Vector totals = series.totals(series.whole());
  std::vector<const HalfSpace*> constraints = series.constraints();
  for (const HalfSpace& suspect : remarks.suspects) constraints.push_back(&suspect);
  std::string reason;
  for (const HalfSpace* constraint : constraints) {
    const mpz_class counts = inner_product(constraint->row, totals);
    if (counts <= 0 || has_finding(findings, *constraint)) continue;
    const std::string text = constraint_text(series.cone().model(), *constraint);
    const std::string fact = fmt::format("the totals break {} by {}", text, magnitude_text(counts));
    if (const std::optional<std::string> doubt = method.doubt(*constraint)) {
      add_once(verdict.in_doubt, text);
      if (reason.empty()) reason = fmt::format("{}, but {}", fact, *doubt);
    } else if (const Excess excess = series.excess(*constraint);
               verdict.violations.empty() && (fails_everywhere(excess) || fails_widely(excess))) {
      add_once(verdict.notes, fact + ", which is within what the test allows");
    }
  }
  for (const Finding& phase : remarks.suspect_phases) {
    add_once(verdict.in_doubt, constraint_text(series.cone().model(), phase.constraint));
    if (reason.empty()) {
      reason = phase_text(series, phase) +
               ", but noise that drifts may explain it: a trace of that phase alone may settle it";
    }
  }
  return reason;
}

/// Of the constraint whose totals come nearest to failing, for the size of its terms.
std::optional<Sensitivity> sensitivity_of(const std::vector<Method>& methods) {
  const Method* tightest_method = nullptr;
  const HalfSpace* tightest = nullptr;
  double tightest_share = 0;
  double tightest_size = 0;
  for (const Method& method : methods) {
    const Vector totals = method.series().totals(method.series().whole());
    for (const HalfSpace* constraint : method.series().constraints()) {
      double size = 0;
      for (std::size_t counter = 0; counter < totals.size(); ++counter) {
        size += std::abs(constraint->row[counter].get_d()) * totals[counter].get_d();
      }
      // One whose counters stayed at 0 says the least.
      const double share = size > 0 ? inner_product(constraint->row, totals).get_d() / size : -2;
      if (tightest != nullptr && share <= tightest_share) continue;
      tightest_method = &method;
      tightest = constraint;
      tightest_share = share;
      tightest_size = size;
    }
  }
  if (tightest == nullptr) return std::nullopt;
  const Series& series = tightest_method->series();
  const double allowed =
      tightest_method->noise_allowed(*tightest) + series.excess(*tightest).slack + series.tolerance() * tightest_size;
  return Sensitivity{.text = constraint_text(series.cone().model(), *tightest),
                     .excess = std::floor(allowed) + 1,
                     .terms = tightest_size};
}

void conclude_refuted(Verdict& verdict) {
  rank_violations(verdict.violations);
  const Violation& worst = verdict.violations.front();
  verdict.outcome = Outcome::kRefuted;
  verdict.certificate = worst.constraint;
  verdict.reason = "the data break " + worst.text;
  if (worst.window) {
    verdict.reason +=
        fmt::format(" in samples {} to {}", with_commas(worst.window->first), with_commas(worst.window->last));
  }
}

void conclude_consistent(const std::vector<Method>& methods, const CheckOptions& options, Verdict& verdict) {
  const Series& first = methods.front().series();
  const bool exact = is_exact(first.observation(), options);
  verdict.outcome = Outcome::kConsistent;
  if (!exact) {
    verdict.reason = "the model can give these totals, within the noise and the allowances";
  } else if (first.has_allowances()) {
    verdict.reason = "the model can give these totals, with no noise and within the allowances";
  } else {
    verdict.reason = "the model can give exactly these totals";
  }
  verdict.sensitivity = sensitivity_of(methods);
  const auto joint = std::ranges::find_if(methods, [](const Method& method) { return method.series().joint(); });
  if (options.flows && joint != methods.end()) {
    const Series& series = joint->series();
    verdict.flows =
        describe_flows(series.cone().model(), exact ? flows_of_exact_totals(series) : nearest_flows(series));
  }
}

void run_tests(const std::vector<Method>& methods, const CheckOptions& options, Verdict& verdict) {
  std::string unsettled;
  std::vector<const Series*> finished;
  for (const Method& method : methods) {
    const Series& series = method.series();
    Remarks remarks;
    Findings findings;
    try {
      findings = method.test(remarks);
      finished.push_back(&series);
    } catch (const TooLarge& limit) {
      unsettled = limit.what();
    }
    if (!findings.empty() && !series.cone().complete()) {
      remarks.notes.emplace_back("the model is too large to list its facets, so others may fail as well");
    }
    for (std::string& note : remarks.notes) add_once(verdict.notes, std::move(note));
    for (const Finding& finding : findings) verdict.violations.push_back(describe_violation(series, finding));
    std::string doubt = weigh_doubts(method, findings, remarks, verdict);
    if (unsettled.empty()) unsettled = std::move(doubt);
  }
  for (const Violation& violation : verdict.violations) std::erase(verdict.in_doubt, violation.text);

  if (!verdict.violations.empty()) {
    conclude_refuted(verdict);
  } else if (!unsettled.empty()) {
    verdict.reason = std::move(unsettled);
  } else {
    conclude_consistent(methods, options, verdict);
    return;
  }
  for (const Series* series : finished) {
    for (const HalfSpace* constraint : series->constraints()) {
      verdict.tested.push_back(constraint_text(series->cone().model(), *constraint));
    }
  }
}

}  // namespace

Checker::Checker(Model model) : model_(std::move(model)) {}

const MeasuredCone& Checker::cone_for(const CounterSet& counters) {
  auto& cone = cones_[counters];
  if (!cone) cone = std::make_shared<const MeasuredCone>(model_, counters);
  return *cone;
}

std::vector<std::string> Checker::untested(const Observation& observation, const CheckOptions& options) {
  const std::map<CounterSet, std::uint64_t> sets = observation.counter_sets();
  std::vector<std::string> texts;
  for (const HalfSpace& constraint : cone_for(CounterSet(observation.counters(), true)).constraints()) {
    const CounterSet needed = counters_of(constraint.row);
    std::uint64_t samples = 0;
    for (const auto& [set, count] : sets) samples += has_all(set, needed) ? count : 0;
    if (samples == 0 || !can_test(observation, samples, options)) add_once(texts, constraint_text(model_, constraint));
  }
  return texts;
}

Verdict Checker::check(const Observation& observation, const CheckOptions& options) {
  require_valid(options);
  if (observation.counters() != model_.counters.size()) {
    throw std::invalid_argument("an observation does not have the model's counters");
  }

  Verdict verdict;
  verdict.samples = observation.samples();
  verdict.effective_samples = static_cast<double>(verdict.samples);
  describe_gaps(observation, model_, verdict);
  verdict.untested = untested(observation, options);
  if (verdict.unmeasured.size() == observation.counters()) {
    verdict.reason = verdict.samples == 0 ? "there are no samples" : "none of the model's counters is measured";
    return verdict;
  }

  const auto [plan, notes, shortfall] = plan_tests(
      observation, [this](const CounterSet& counters) -> const MeasuredCone& { return cone_for(counters); }, options);
  verdict.notes.insert(verdict.notes.end(), notes.begin(), notes.end());
  const std::vector<Method> methods = methods_for(plan, options);
  if (plan.empty() && !shortfall.empty()) {
    verdict.reason = shortfall;
    return verdict;
  }
  if (methods.empty()) {
    verdict.irrefutable = plan.empty();
    verdict.reason = plan.empty() ? "the model allows any values of the counters that were measured together, so no "
                                    "such data could refute it"
                                  : kOneSampleReason;
    return verdict;
  }
  if (observation.noise().kind == Noise::Kind::kTimeSeries && !options.exact) {
    verdict.effective_samples = effective_samples(methods.front().series());
  }
  run_tests(methods, options, verdict);
  if (verdict.outcome == Outcome::kConsistent && !shortfall.empty()) {
    verdict.outcome = Outcome::kInconclusive;
    verdict.reason = shortfall;
    verdict.sensitivity.reset();
    verdict.flows.clear();
  }
  return verdict;
}

}  // namespace vp::cone
