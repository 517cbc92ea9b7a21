#include "analysis/model/canonical.h"

#include <algorithm>
#include <utility>

namespace vp::cone {
namespace {

constexpr std::uint64_t kStepsPerCoefficient = 40;

bool is_term(const mpz_class& coefficient) { return coefficient != 0; }
std::ptrdiff_t term_count(const Vector& row) { return std::count_if(row.begin(), row.end(), is_term); }

std::ptrdiff_t left_count(const Vector& row) {
  return std::count_if(row.begin(), row.end(), [](const mpz_class& coefficient) { return coefficient > 0; });
}

void negate(Vector& row) {
  for (mpz_class& coefficient : row) coefficient = -coefficient;
}

/// A positive multiple of `row`, less the multiple of `equality` that clears `column`; in coprime integers.
Vector eliminate(Vector row, const Vector& equality, std::size_t column, Budget& budget) {
  budget.spend(kStepsPerCoefficient * row.size() * (1 + mpz_size(equality[column].get_mpz_t())));
  const mpz_class scale = abs(equality[column]);
  const mpz_class multiple = row[column] * sgn(equality[column]);
  mpz_class divisor;
  for (std::size_t index = 0; index < row.size(); ++index) {
    if (is_term(row[index])) row[index] *= scale;
    if (is_term(equality[index])) row[index] -= multiple * equality[index];
    if (divisor != 1) divisor = gcd(divisor, row[index]);
  }
  if (divisor > 1) {
    for (mpz_class& coefficient : row) coefficient /= divisor;
  }
  return row;
}

/// Brings the equalities to reduced echelon form and clears their pivots from the facets, which makes both unique.
void reduce(Constraints& constraints, Budget& budget) {
  std::vector<Vector>& equalities = constraints.equalities;
  auto pivot = equalities.begin();
  for (std::size_t column = 0; pivot != equalities.end(); ++column) {
    const auto found =
        std::find_if(pivot, equalities.end(), [column](const Vector& row) { return is_term(row[column]); });
    if (found == equalities.end()) continue;
    std::iter_swap(pivot, found);
    if ((*pivot)[column] < 0) negate(*pivot);
    for (std::vector<Vector>* rows : {&equalities, &constraints.inequalities}) {
      for (Vector& row : *rows) {
        if (&row != &*pivot && is_term(row[column])) row = eliminate(std::move(row), *pivot, column, budget);
      }
    }
    ++pivot;
  }
}

mpz_class magnitude(const Vector& row) {
  mpz_class sum;
  for (const mpz_class& coefficient : row) sum += abs(coefficient);
  return sum;
}

/// Fewer terms, then smaller coefficients, then a shorter right side, then earlier counters.
bool is_simpler(const Vector& first, const Vector& second) {
  if (term_count(first) != term_count(second)) return term_count(first) < term_count(second);
  if (const int order = cmp(magnitude(first), magnitude(second)); order != 0) return order < 0;
  if (left_count(first) != left_count(second)) return left_count(first) > left_count(second);
  for (std::size_t index = 0; index < first.size(); ++index) {
    if (is_term(first[index]) != is_term(second[index])) return is_term(first[index]);
  }
  return first < second;
}

/// Takes the best single substitution for as long as one helps. Returns whether any did.
bool simplify(Vector& row, const std::vector<Vector>& equalities, Budget& budget) {
  for (bool changed = false;; changed = true) {
    budget.spend(row.size() * (kStepsPerCoefficient + equalities.size()));
    Vector best = row;
    for (const Vector& equality : equalities) {
      if (&equality == &row) continue;
      for (std::size_t column = 0; column < row.size(); ++column) {
        if (!is_term(row[column]) || !is_term(equality[column])) continue;
        Vector candidate = eliminate(row, equality, column, budget);
        if (is_simpler(candidate, best)) best = std::move(candidate);
      }
    }
    if (best == row) return changed;
    row = std::move(best);
  }
}

/// Puts the side with fewer terms on the left, as in `total == a + b`.
void orient(Vector& equality) {
  const auto left = left_count(equality);
  const auto right = term_count(equality) - left;
  const bool starts_on_right = *std::find_if(equality.begin(), equality.end(), is_term) < 0;
  if (left == 0 || (right != 0 && right < left) || (right == left && starts_on_right)) negate(equality);
}

}  // namespace

Constraints canonical_form(Constraints constraints, Budget& budget) {
  reduce(constraints, budget);
  for (bool changed = true; changed;) {
    changed = false;
    for (Vector& equality : constraints.equalities)
      changed = simplify(equality, constraints.equalities, budget) || changed;
  }
  for (Vector& equality : constraints.equalities) orient(equality);
  for (Vector& facet : constraints.inequalities) simplify(facet, constraints.equalities, budget);
  std::sort(constraints.equalities.begin(), constraints.equalities.end(), is_simpler);
  std::sort(constraints.inequalities.begin(), constraints.inequalities.end(), is_simpler);
  return constraints;
}

}  // namespace vp::cone
