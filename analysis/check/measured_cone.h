#pragma once

#include <cstddef>
#include <vector>

#include "analysis/model/model.h"

namespace vp::cone {

/// row.v <= 0, which every path obeys.
struct HalfSpace {
  Vector row;
  /// Whether it is one side of an equality.
  bool equality = false;
  /// The most by which one request in flight can break it.
  mpz_class per_request;
};

/// A model projected onto the counters of an observation, with the constraints to test one by one.
class MeasuredCone {
 public:
  MeasuredCone(const Model& whole, const std::vector<bool>& measured);

  /// It has only the measured counters.
  const Model& model() const { return model_; }
  /// Where each of them is in the whole model.
  const std::vector<std::size_t>& columns() const { return columns_; }
  /// Without those such as 0 <= a, which no count can break.
  const std::vector<HalfSpace>& constraints() const { return constraints_; }
  /// False if there are too many facets to find. Then constraints() has only those of the form a <= b and a <= 0.
  bool complete() const { return complete_; }
  bool can_be_refuted() const { return !complete_ || !constraints_.empty(); }
  /// The same row with a coefficient for each counter of the whole model.
  Vector in_whole_model(const Vector& row) const;

  /// Every path must obey `row`.
  HalfSpace half_space(Vector row) const;

 private:
  void add(Vector row);

  Model model_;
  std::size_t whole_width_;
  std::vector<std::size_t> columns_;
  std::vector<HalfSpace> constraints_;
  bool complete_ = false;
};

/// Whether it is like a <= 0, so that any count breaks it.
bool forbids_counting(const HalfSpace& constraint);

Vector negated(Vector row);
mpz_class inner_product(const Vector& left, const Vector& right);

}  // namespace vp::cone
