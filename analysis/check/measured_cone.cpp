#include "analysis/check/measured_cone.h"

#include <algorithm>
#include <utility>

#include "analysis/check/simple_constraints.h"
#include "analysis/model/constraints.h"
#include "analysis/model/paths.h"

namespace vp::cone {

MeasuredCone::MeasuredCone(const Model& whole, const std::vector<bool>& measured)
    : model_(project(whole, measured)), whole_width_(measured.size()) {
  for (std::size_t counter = 0; counter < measured.size(); ++counter) {
    if (measured[counter]) columns_.push_back(counter);
  }
  const std::optional<Constraints> all = try_constraints_of(model_);
  complete_ = all.has_value();
  if (!all) {
    for (Vector& row : simple_constraints(model_)) add(std::move(row));
    return;
  }
  for (const Vector& row : all->equalities) {
    add(row);
    add(negated(row));
  }
  for (const Vector& row : all->inequalities) add(row);
}

void MeasuredCone::add(Vector row) {
  if (std::ranges::any_of(row, [](const mpz_class& entry) { return entry > 0; })) {
    constraints_.push_back(half_space(std::move(row)));
  }
}

HalfSpace MeasuredCone::half_space(Vector row) const {
  const bool equality = best_path(model_, negated(row)).value <= 0;
  mpz_class per_request = best_piece(model_, row);
  return {std::move(row), equality, std::move(per_request)};
}

Vector MeasuredCone::in_whole_model(const Vector& row) const {
  Vector result(whole_width_);
  for (std::size_t counter = 0; counter < row.size(); ++counter) result[columns_[counter]] = row[counter];
  return result;
}

bool forbids_counting(const HalfSpace& constraint) {
  return std::ranges::none_of(constraint.row, [](const mpz_class& coefficient) { return coefficient < 0; });
}

Vector negated(Vector row) {
  for (mpz_class& entry : row) entry = -entry;
  return row;
}

mpz_class inner_product(const Vector& left, const Vector& right) {
  mpz_class result;
  for (std::size_t index = 0; index < left.size(); ++index) {
    mpz_addmul(result.get_mpz_t(), left[index].get_mpz_t(), right[index].get_mpz_t());
  }
  return result;
}

}  // namespace vp::cone
