#include "analysis/model/constraints.h"

#include <fmt/core.h>

#include "analysis/model/canonical.h"
#include "analysis/model/hull.h"
#include "analysis/model/signatures.h"
#include "common/input_error.h"
#include "common/text.h"

namespace vp::cone {
namespace {

/// No value beyond kMaxSignatures. Throws Budget::Exhausted.
std::optional<Constraints> deduce(const Model& model, std::uint64_t steps) {
  Budget budget(steps);
  const std::optional<SignatureSet> signatures = distinct_signatures(model, kMaxSignatures, budget);
  if (!signatures) return std::nullopt;
  return canonical_form(conic_hull(*signatures, model.counters.size(), budget), budget);
}

std::string format_side(const std::vector<std::string>& counters, const Vector& row, int sign) {
  std::string side;
  for (std::size_t index = 0; index < row.size(); ++index) {
    if (sgn(row[index]) != sign) continue;
    const mpz_class factor = abs(row[index]);
    if (!side.empty()) side += " + ";
    if (factor != 1) side += factor.get_str() + " * ";
    side += counters[index];
  }
  return side.empty() ? "0" : side;
}

}  // namespace

Constraints constraints_of(const Model& model) {
  std::string cause;
  try {
    if (std::optional<Constraints> constraints = deduce(model, kMaxFacetSteps)) return std::move(*constraints);
    cause = fmt::format("the model has more than the limit of {} distinct signatures", with_commas(kMaxSignatures));
  } catch (const Budget::Exhausted&) {
    cause =
        fmt::format("finding the model's facets takes more than the limit of {} steps", with_commas(kMaxFacetSteps));
  }
  throw InputError(cause, {.where = model.name,
                           .notes = {"the limit is only on listing constraints: 'vp cone check' needs no list"},
                           .hint = "ask for the constraints among fewer counters, with --counters"});
}

std::optional<Constraints> try_constraints_of(const Model& model, std::uint64_t steps) {
  try {
    return deduce(model, steps);
  } catch (const Budget::Exhausted&) {
    return std::nullopt;
  }
}

std::string format_constraint(const std::vector<std::string>& counters, const Vector& row, bool is_equality) {
  return fmt::format("{} {} {}", format_side(counters, row, 1),
                     is_equality ? "==" : "<=", format_side(counters, row, -1));
}

}  // namespace vp::cone
