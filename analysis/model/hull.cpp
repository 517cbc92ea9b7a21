#include "analysis/model/hull.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

namespace vp::cone {
namespace {

// The arithmetic, first for 64 bits, which are nearly always enough, and then for any size.

struct Overflow {};

void add_product(std::int64_t& sum, std::int64_t left, std::int64_t right) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(left, right, &product) || __builtin_add_overflow(sum, product, &sum) ||
      sum == std::numeric_limits<std::int64_t>::min()) {
    throw Overflow{};
  }
}
std::int64_t common_divisor(std::int64_t left, std::int64_t right) { return std::gcd(left, right); }
std::uint64_t steps_per_operation(std::int64_t /*operand*/) { return 2; }

void add_product(mpz_class& sum, const mpz_class& left, const mpz_class& right) { sum += left * right; }
mpz_class common_divisor(const mpz_class& left, const mpz_class& right) { return gcd(left, right); }
std::uint64_t steps_per_operation(const mpz_class& operand) { return 40 * (1 + mpz_size(operand.get_mpz_t())); }

/// The constraints of a cone that grows by one generator at a time, from the origin alone.
template <typename Integer>
class Hull {
 public:
  Hull(std::size_t dimension, Budget& budget) : dimension_(dimension), budget_(budget), equalities_(dimension) {
    for (std::size_t index = 0; index < dimension; ++index) {
      equalities_[index].coefficients.resize(dimension);
      equalities_[index].coefficients[index] = 1;
    }
  }

  void add(const Signature& generator) {
    budget_.spend(100 + 4 * dimension_);
    terms_.clear();
    for (std::size_t index = 0; index < dimension_; ++index) {
      if (generator[index] != 0) terms_.emplace_back(index, generator[index]);
    }
    evaluate(equalities_);
    evaluate(facets_);
    const auto broken =
        std::find_if(equalities_.begin(), equalities_.end(), [](const Row& row) { return row.value != 0; });
    if (broken != equalities_.end()) {
      Row pivot = std::move(*broken);
      equalities_.erase(broken);
      add_dimension(std::move(pivot));
    } else if (std::any_of(facets_.begin(), facets_.end(), [](const Row& row) { return row.value > 0; })) {
      replace_broken_facets();
    }
  }

  Constraints constraints() const {
    Constraints result;
    for (const Row& row : equalities_) result.equalities.emplace_back(row.coefficients.begin(), row.coefficients.end());
    for (const Row& row : facets_) result.inequalities.emplace_back(row.coefficients.begin(), row.coefficients.end());
    return result;
  }

 private:
  using Bits = std::vector<std::uint64_t>;
  struct Row {
    std::vector<Integer> coefficients;
    /// Its product with the generator that is being added.
    Integer value{};
    /// For a facet: which of the generators that enlarged the cone lie on it.
    Bits touches;
  };

  void evaluate(std::vector<Row>& rows) {
    for (Row& row : rows) {
      row.value = 0;
      for (const auto& [index, amount] : terms_) add_product(row.value, row.coefficients[index], amount);
      budget_.spend((2 + terms_.size()) * steps_per_operation(row.value));
    }
  }

  /// `row` plus the multiple of `below`, whose value is negative, that brings its value to 0; in coprime integers.
  std::vector<Integer> cancel(const Row& row, const Row& below) {
    budget_.spend(16 * dimension_ * steps_per_operation(row.value));
    const Integer scale = -below.value;
    std::vector<Integer> sum(dimension_);
    Integer divisor = 0;
    for (std::size_t index = 0; index < dimension_; ++index) {
      add_product(sum[index], scale, row.coefficients[index]);
      add_product(sum[index], row.value, below.coefficients[index]);
      if (divisor != 1) divisor = common_divisor(divisor, sum[index]);
    }
    if (divisor > 1) {
      for (Integer& coefficient : sum) coefficient /= divisor;
    }
    return sum;
  }

  static void set_bit(Bits& bits, std::size_t index, bool value) {
    bits.resize(index / 64 + 1);
    if (value) bits.back() |= std::uint64_t{1} << (index % 64);
  }

  /// The generator leaves the cone's span: the old cone becomes a facet, and each old facet tilts to touch it.
  void add_dimension(Row pivot) {
    if (pivot.value > 0) {
      pivot.value = -pivot.value;
      for (Integer& coefficient : pivot.coefficients) coefficient = -coefficient;
    }
    for (std::vector<Row>* rows : {&equalities_, &facets_}) {
      for (Row& row : *rows) {
        if (row.value != 0) row.coefficients = cancel(row, pivot);
      }
    }
    for (Row& facet : facets_) set_bit(facet.touches, generators_, true);
    for (std::size_t index = 0; index <= generators_; ++index) set_bit(pivot.touches, index, index < generators_);
    facets_.push_back(std::move(pivot));
    ++generators_;
  }

  /// Each ridge between a broken facet and one that holds strictly gives a new facet through the generator.
  void replace_broken_facets() {
    std::vector<Row> added;
    Bits shared;
    for (const Row& above : facets_) {
      if (above.value <= 0) continue;
      budget_.spend(facets_.size());
      for (const Row& below : facets_) {
        if (below.value >= 0 || !meet_in_ridge(above, below, shared)) continue;
        added.push_back({.coefficients = cancel(above, below), .value = 0, .touches = shared});
      }
    }
    std::erase_if(facets_, [](const Row& row) { return row.value > 0; });
    std::move(added.begin(), added.end(), std::back_inserter(facets_));
    for (Row& facet : facets_) set_bit(facet.touches, generators_, facet.value == 0);
    ++generators_;
  }

  /// Two facets do if no third touches all the generators that they share.
  bool meet_in_ridge(const Row& first, const Row& second, Bits& shared) {
    const std::size_t words = first.touches.size();
    const std::size_t rank = dimension_ - equalities_.size();
    budget_.spend(8 + 2 * words);
    shared.resize(words);
    std::size_t count = 0;
    for (std::size_t word = 0; word < words; ++word) {
      shared[word] = first.touches[word] & second.touches[word];
      if (count < rank) count += static_cast<std::size_t>(std::popcount(shared[word]));
    }
    if (count + 2 < rank) return false;
    for (const Row& third : facets_) {
      if (&third == &first || &third == &second) continue;
      std::size_t word = 0;
      while (word < words && (shared[word] & ~third.touches[word]) == 0) ++word;
      budget_.spend(3 + word);
      if (word == words) return false;
    }
    return true;
  }

  std::size_t dimension_;
  Budget& budget_;
  std::vector<Row> equalities_;
  std::vector<Row> facets_;
  std::size_t generators_ = 0;
  std::vector<std::pair<std::size_t, Integer>> terms_;
};

template <typename Integer>
Constraints hull_in(const SignatureSet& signatures, std::size_t dimension, Budget& budget) {
  Hull<Integer> hull(dimension, budget);
  for (std::size_t index = 0; index < signatures.size(); ++index) hull.add(signatures[index]);
  return hull.constraints();
}

}  // namespace

Constraints conic_hull(const SignatureSet& signatures, std::size_t dimension, Budget& budget) {
  try {
    return hull_in<std::int64_t>(signatures, dimension, budget);
  } catch (const Overflow&) {
    return hull_in<mpz_class>(signatures, dimension, budget);
  }
}

}  // namespace vp::cone
