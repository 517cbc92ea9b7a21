#include "tests/analysis/model/reference_hull.h"

#include <limits>
#include <stdexcept>

#include "analysis/model/canonical.h"

// clang-format off
#define GMPRATIONAL
#include <cddlib/setoper.h>
#include <cddlib/cdd.h>
// clang-format on

namespace vp::cone {
namespace {

/// cddlib's row is b + a.v >= 0, in rationals.
Vector coprime_row(dd_Arow row, std::size_t dimension) {
  mpz_class denominator = 1;
  for (std::size_t index = 1; index <= dimension; ++index)
    denominator = lcm(denominator, mpq_class(row[index]).get_den());
  Vector integers;
  mpz_class divisor;
  for (std::size_t index = 1; index <= dimension; ++index) {
    integers.emplace_back(-mpq_class(row[index]) * denominator);
    divisor = gcd(divisor, integers.back());
  }
  if (divisor == 0) return {};
  for (mpz_class& integer : integers) integer /= divisor;
  return integers;
}

}  // namespace

Constraints reference_hull(const std::set<Signature>& signatures, std::size_t dimension) {
  [[maybe_unused]] static const bool kReady = (dd_set_global_constants(), true);
  dd_MatrixPtr generators = dd_CreateMatrix(static_cast<long>(signatures.size()) + 1, static_cast<long>(dimension) + 1);
  generators->representation = dd_Generator;
  dd_set_si(generators->matrix[0][0], 1);  // The apex.
  std::size_t row = 1;
  for (const Signature& signature : signatures) {
    for (std::size_t index = 0; index < dimension; ++index)
      dd_set_si(generators->matrix[row][index + 1], signature[index]);
    ++row;
  }
  dd_ErrorType error = dd_NoError;
  dd_PolyhedraPtr cone = dd_DDMatrix2Poly(generators, &error);
  if (error != dd_NoError) throw std::runtime_error("cddlib failed");
  dd_MatrixPtr rows = dd_CopyInequalities(cone);
  Constraints constraints;
  for (long index = 0; index < rows->rowsize; ++index) {
    if (mpq_sgn(rows->matrix[index][0]) != 0) continue;  // 1 >= 0.
    const Vector integers = coprime_row(rows->matrix[index], dimension);
    if (integers.empty()) continue;
    (set_member(index + 1, rows->linset) != 0 ? constraints.equalities : constraints.inequalities).push_back(integers);
  }
  dd_FreeMatrix(rows);
  dd_FreePolyhedra(cone);
  dd_FreeMatrix(generators);
  Budget unlimited(std::numeric_limits<std::uint64_t>::max());
  return canonical_form(constraints, unlimited);
}

}  // namespace vp::cone
