#include "analysis/check/describe.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <stdexcept>
#include <tuple>

#include "analysis/check/mean_estimate.h"
#include "analysis/model/constraints.h"
#include "common/text.h"

namespace vp::cone {
namespace {

template <typename Number>
std::vector<NamedTerm> named_terms(const Model& model, const std::vector<Number>& values) {
  std::vector<NamedTerm> terms;
  for (std::size_t counter = 0; counter < values.size(); ++counter) {
    if (values[counter] != 0) terms.push_back({model.counters[counter], values[counter]});
  }
  return terms;
}

/// The terms of one sign as a sum, in brackets if there are several.
std::string side_text(const std::vector<NamedTerm>& terms, int sign) {
  std::string text;
  std::size_t count = 0;
  for (const auto& [counter, value] : terms) {
    if (sgn(value) != sign) continue;
    if (count++ != 0) text += " + ";
    if (abs(value) != 1) text += mpz_class(abs(value)).get_str() + " * ";
    text += counter;
  }
  return count > 1 ? "(" + text + ")" : text;
}

std::string repair_text(const std::vector<NamedTerm>& terms) {
  const std::string more = side_text(terms, 1);
  const std::string less = side_text(terms, -1);
  return less.empty() ? "a path that counts " + more : fmt::format("a path that counts more {} than {}", more, less);
}

}  // namespace

Violation describe_violation(const Series& series, const Finding& finding) {
  const Model& model = series.cone().model();
  const HalfSpace& constraint = finding.constraint;
  const BlockRange range = finding.window.value_or(series.whole());
  const Vector totals = series.totals(range);
  if (best_path(model, constraint.row).value > 0 || !series.breaks(constraint, totals)) {
    throw std::logic_error("a certificate does not hold: " + constraint_text(model, constraint));
  }

  Violation violation;
  violation.constraint = named_terms(model, constraint.row);
  violation.equality = constraint.equality;
  violation.text = constraint_text(model, constraint);
  violation.excess = inner_product(constraint.row, totals);
  violation.evidence = finding.evidence;
  violation.repair = repair_text(violation.constraint);
  if (finding.standard_errors && std::isfinite(*finding.standard_errors))
    violation.standard_errors = finding.standard_errors;
  if (finding.window) violation.window = series.window(range);
  return violation;
}

std::string constraint_text(const Model& model, const HalfSpace& constraint) {
  const Vector& row = constraint.row;
  // Both sides of an equality read alike: the side with fewer terms comes first, as in "a == b + c".
  const auto left = std::ranges::count_if(row, [](const mpz_class& entry) { return entry > 0; });
  const auto right = std::ranges::count_if(row, [](const mpz_class& entry) { return entry < 0; });
  const auto first = std::ranges::find_if(row, [](const mpz_class& entry) { return entry != 0; });
  const bool turn = constraint.equality && right != 0 && (left == right ? *first < 0 : right < left);
  return format_constraint(model.counters, turn ? negated(row) : row, constraint.equality);
}

std::string phase_text(const Series& series, const Finding& finding) {
  const BlockRange range = finding.window.value();
  const auto [first, last] = series.window(range);
  return fmt::format("{} fails by {} in {}", constraint_text(series.cone().model(), finding.constraint),
                     magnitude_text(inner_product(finding.constraint.row, series.totals(range))),
                     first == last ? "sample " + with_commas(first)
                                   : fmt::format("samples {} to {}", with_commas(first), with_commas(last)));
}

std::string magnitude_text(const mpz_class& number) {
  std::string digits = mpz_class(abs(number)).get_str();
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

void rank_violations(std::vector<Violation>& violations) {
  std::ranges::stable_sort(violations, std::greater<>(), [](const Violation& violation) {
    return std::tuple(!violation.window, violation.standard_errors.value_or(std::numeric_limits<double>::infinity()),
                      violation.excess);
  });
  // The repair tells the two sides of an equality apart.
  std::set<std::string> seen;
  std::erase_if(violations, [&](const Violation& violation) { return !seen.insert(violation.repair).second; });
}

std::vector<PathFlow> describe_flows(const Model& model, const std::vector<UsedPath>& paths) {
  std::vector<PathFlow> flows;
  flows.reserve(paths.size());
  for (const auto& [path, flow] : paths) {
    flows.push_back({decisions_along(model, path.edges), named_terms(model, path.signature), flow});
  }
  std::ranges::stable_sort(flows, std::greater<>(), &PathFlow::requests);
  return flows;
}

double effective_samples(const Series& series) {
  const Observation& observation = series.observation();
  const auto samples = static_cast<double>(series.samples());
  BlockRange full_blocks = series.whole();
  double in_full_blocks = samples;
  if (full_blocks.size() > 1 && series.samples_in(full_blocks.end - 1) < observation.block_length()) {
    in_full_blocks -= static_cast<double>(series.samples_in(--full_blocks.end));
  }
  const double length = in_full_blocks / static_cast<double>(full_blocks.size());
  std::vector<double> counts;
  for (std::size_t counter = 0; counter < series.width(); ++counter) {
    const double error = estimate_mean(full_blocks.of(series.offsets(counter))).standard_error / length;
    if (error > 0) counts.push_back(observation.variance(series.cone().columns()[counter]) / (error * error));
  }
  if (counts.empty()) return samples;
  std::ranges::sort(counts);
  return std::clamp(counts[counts.size() / 2], 1.0, samples);
}

}  // namespace vp::cone
