#include "analysis/check/exact_flows.h"

#include <algorithm>
#include <utility>

#include "analysis/check/certificate.h"

namespace vp::cone {
namespace {

mpz_class times_signature(const Vector& row, const Signature& signature) {
  mpz_class result;
  for (std::size_t counter = 0; counter < signature.size(); ++counter) {
    if (signature[counter] != 0) result += row[counter] * signature[counter];
  }
  return result;
}

/// A basis of S f + s = totals, where s is what no path explains yet. Bareiss's pivots keep it in integers: all
/// entries are scaled by the basis's determinant.
class ExactBasis {
 public:
  explicit ExactBasis(const Vector& totals) {
    for (std::size_t counter = 0; counter < totals.size(); ++counter) {
      rows_.push_back({.value = totals[counter], .inverse = Vector(totals.size())});
      rows_.back().inverse[counter] = 1;
    }
  }

  bool explains_all() const {
    for (const Row& row : rows_) {
      if (!row.path && row.value != 0) return false;
    }
    return true;
  }

  /// A path helps if its signature has a positive product with these.
  Vector prices() const {
    Vector result(rows_.size());
    for (const Row& row : rows_) {
      for (std::size_t counter = 0; !row.path && counter < result.size(); ++counter) {
        result[counter] += row.inverse[counter];
      }
    }
    return result;
  }

  /// The path must help.
  void enter(BestPath<double> path) {
    Row* leaving = nullptr;
    for (Row& row : rows_) {
      row.entering = times_signature(row.inverse, path.signature);
      if (row.entering > 0 && (leaving == nullptr || leaves_sooner(row, *leaving))) leaving = &row;
    }
    for (Row& row : rows_) {
      if (&row != leaving) eliminate(row, *leaving);
    }
    determinant_ = leaving->entering;
    leaving->path = std::move(path);
  }

  std::vector<UsedPath> paths() const {
    std::vector<UsedPath> result;
    for (const Row& row : rows_) {
      if (row.path && row.value != 0) result.push_back({*row.path, mpq_class(row.value, determinant_).get_d()});
    }
    return result;
  }

 private:
  struct Row {
    mpz_class value;
    Vector inverse;
    mpz_class entering{};
    std::optional<BestPath<double>> path{};
  };

  /// The lexicographic ratio test, which cannot cycle.
  static bool leaves_sooner(const Row& one, const Row& other) {
    int order = cmp(one.value * other.entering, other.value * one.entering);
    for (std::size_t index = 0; order == 0; ++index) {
      order = cmp(one.inverse[index] * other.entering, other.inverse[index] * one.entering);
    }
    return order < 0;
  }

  void eliminate(Row& row, const Row& pivot) const {
    if (row.entering == 0 && pivot.entering == determinant_) return;
    const auto update = [&](mpz_class& entry, const mpz_class& pivot_entry) {
      entry *= pivot.entering;
      mpz_submul(entry.get_mpz_t(), row.entering.get_mpz_t(), pivot_entry.get_mpz_t());
      mpz_divexact(entry.get_mpz_t(), entry.get_mpz_t(), determinant_.get_mpz_t());
    };
    update(row.value, pivot.value);
    for (std::size_t index = 0; index < row.inverse.size(); ++index) update(row.inverse[index], pivot.inverse[index]);
  }

  std::vector<Row> rows_;
  mpz_class determinant_ = 1;
};

}  // namespace

ExactFlows find_exact_flows(const Model& model, const Vector& totals, const std::vector<UsedPath>& guesses) {
  ExactBasis basis(totals);
  while (!basis.explains_all()) {
    const Vector prices = basis.prices();
    const auto guess = std::ranges::find_if(
        guesses, [&](const UsedPath& used) { return times_signature(prices, used.path.signature) > 0; });
    if (guess != guesses.end()) {
      basis.enter(guess->path);
      continue;
    }
    BestPath<mpz_class> best = best_path(model, prices);
    if (best.value <= 0) return {.certificate = in_lowest_terms(prices), .paths = {}};
    basis.enter({.signature = std::move(best.signature), .edges = std::move(best.edges)});
  }
  return {.certificate = std::nullopt, .paths = basis.paths()};
}

}  // namespace vp::cone
