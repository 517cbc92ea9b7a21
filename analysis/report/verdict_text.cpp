#include "analysis/report/verdict_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/check/describe.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp::cone {
namespace {

std::string amount_text(double amount) {
  return amount >= 100 && std::isfinite(amount) ? magnitude_text(mpz_class(std::nearbyint(amount)))
                                                : fmt::format("{:.3g}", amount);
}

std::string samples_text(const Verdict& verdict) {
  std::string text = fmt::format("{} sample{}", with_commas(verdict.samples), verdict.samples == 1 ? "" : "s");
  const double effective = std::round(verdict.effective_samples);
  if (effective >= 1 && effective < static_cast<double>(verdict.samples)) {
    text += fmt::format(", worth {} independent", amount_text(effective));
  }
  return text;
}

std::string violation_text(const Violation& violation) {
  std::string text = fmt::format("  violated: {}\n            {}\n", violation.text, excess_text(violation));
  if (!violation.repair.empty()) text += fmt::format("            the model needs {}\n", violation.repair);
  return text;
}

std::string sensitivity_text(const Sensitivity& sensitivity) {
  std::string text =
      fmt::format("  tightest: {}, where a steady violation by {}", sensitivity.text, amount_text(sensitivity.excess));
  if (sensitivity.terms > 0)
    text += fmt::format(" ({}% of its terms)", amount_text(100 * sensitivity.excess / sensitivity.terms));
  return text + " would have been found\n";
}

std::string constraints_text(std::string_view label, const std::vector<std::string>& texts, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(texts.size(), most); ++i) text += fmt::format("  {}: {}\n", label, texts[i]);
  if (texts.size() > most) text += fmt::format("  and {} more {}, listed in the JSON\n", texts.size() - most, label);
  return text;
}

std::string flow_text(const PathFlow& flow) {
  std::vector<std::string> counts;
  counts.reserve(flow.signature.size());
  for (const NamedTerm& term : flow.signature) {
    counts.push_back(term.value == 1 ? term.counter : fmt::format("{} * {}", term.value.get_str(), term.counter));
  }
  const std::string path =
      flow.decisions.empty() ? "the only path" : fmt::format("{}", fmt::join(flow.decisions, ", "));
  return fmt::format("  {:>15}  {}\n  {:>15}    counts {}\n", amount_text(flow.requests), path, "",
                     fmt::join(counts, ", "));
}

}  // namespace

std::string excess_text(const Violation& violation) {
  std::string size = "by " + magnitude_text(violation.excess);
  if (violation.window) {
    size +=
        fmt::format(" in samples {} to {}", with_commas(violation.window->first), with_commas(violation.window->last));
  }
  if (violation.standard_errors) size += fmt::format(" ({} standard errors)", amount_text(*violation.standard_errors));
  if (!violation.evidence.empty()) size += "; " + violation.evidence;
  return size;
}

std::string verdict_text(std::string_view subject, const Verdict& verdict, std::size_t most_violations) {
  std::string text = fmt::format("{}: {} ({})\n", subject, to_string(verdict.outcome), samples_text(verdict));
  if (!verdict.reason.empty()) text += fmt::format("  {}\n", verdict.reason);
  const std::size_t shown = std::min(verdict.violations.size(), most_violations);
  for (std::size_t i = 0; i < shown; ++i) text += violation_text(verdict.violations[i]);
  if (shown < verdict.violations.size()) {
    text += fmt::format("  and {} more violated, listed in the JSON\n", verdict.violations.size() - shown);
  }
  text += constraints_text("in doubt", verdict.in_doubt, most_violations);
  if (verdict.sensitivity) text += sensitivity_text(*verdict.sensitivity);
  if (!verdict.flows.empty()) text += fmt::format("  {:>15}  {}\n", "requests", "path");
  for (const PathFlow& flow : verdict.flows) text += flow_text(flow);
  if (!verdict.unmeasured.empty()) text += fmt::format("  unmeasured: {}\n", name_list(verdict.unmeasured));
  text += constraints_text("untested", verdict.untested, most_violations);
  for (const std::string& note : verdict.notes) text += fmt::format("  note: {}\n", note);
  return text;
}

}  // namespace vp::cone
