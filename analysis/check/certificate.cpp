#include "analysis/check/certificate.h"

#include <algorithm>
#include <cmath>

#include "analysis/model/paths.h"

namespace vp::cone {
namespace {

constexpr double kFinestScale = 0x1p62;

/// Rounding may leave a path a little on the wrong side. Each such path has a counter with a positive coefficient, so
/// lowering these brings it back.
bool make_valid(const Model& model, Vector& row) {
  const mpz_class worst = best_path(model, row).value;
  if (worst <= 0) return true;
  for (mpz_class& coefficient : row) {
    if (coefficient > 0) coefficient = coefficient > worst ? mpz_class(coefficient - worst) : mpz_class(0);
  }
  return best_path(model, row).value <= 0;
}

}  // namespace

Vector in_lowest_terms(Vector row) {
  mpz_class divisor;
  for (const mpz_class& entry : row) divisor = gcd(divisor, entry);
  if (divisor > 1) {
    for (mpz_class& entry : row) entry /= divisor;
  }
  return row;
}

std::optional<HalfSpace> round_to_certificate(const Series& series, BlockRange range, const std::vector<double>& normal,
                                              const std::function<bool(const HalfSpace&)>& convincing) {
  double largest = 0;
  for (const double entry : normal) {
    if (!std::isfinite(entry)) return std::nullopt;
    largest = std::max(largest, std::abs(entry));
  }
  if (largest == 0) return std::nullopt;

  const Vector totals = series.totals(range);
  for (double scale = 1; scale <= kFinestScale;) {
    Vector row;
    for (const double entry : normal) row.emplace_back(std::round(entry / largest * scale));
    scale = scale < 8 ? scale + 1 : scale * 4;
    if (inner_product(row, totals) <= 0 || !make_valid(series.cone().model(), row)) continue;
    HalfSpace candidate = series.cone().half_space(in_lowest_terms(std::move(row)));
    if (series.breaks(candidate, totals) && convincing(candidate)) return candidate;
  }
  return std::nullopt;
}

}  // namespace vp::cone
