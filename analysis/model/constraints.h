#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/model.h"

namespace vp::cone {

/// In the steps of a Budget: several seconds, and some tens of milliseconds.
inline constexpr std::uint64_t kMaxFacetSteps = 10'000'000'000;
inline constexpr std::uint64_t kQuickFacetSteps = 50'000'000;

/// The equalities and facets of the model's cone, exactly. The form is canonical: two models over the same counters
/// have the same cone just if their results are equal. Throws InputError beyond kMaxSignatures or kMaxFacetSteps.
Constraints constraints_of(const Model& model);

/// The same, or no value if it takes more than `steps`.
std::optional<Constraints> try_constraints_of(const Model& model, std::uint64_t steps = kQuickFacetSteps);

/// `row`.v <= 0 or `row`.v = 0 with positive terms on both sides: "a + 2 * b <= c", "a == b + c", "0 <= a".
std::string format_constraint(const std::vector<std::string>& counters, const Vector& row, bool is_equality);

}  // namespace vp::cone
