#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/model/model.h"

// Questions about all the paths of a model, each answered in time linear in its graph. There is a weight per counter.

namespace vp::cone {

/// What one path adds to each counter.
using Signature = std::vector<std::int64_t>;

template <typename Number>
struct BestPath {
  /// The weights times the signature.
  Number value{};
  Signature signature;
  /// Indices into the graph's edges, from the first node to the last.
  std::vector<std::uint32_t> edges;
};

/// A path whose signature has the largest product with the weights.
BestPath<double> best_path(const Model& model, std::span<const double> weights);
BestPath<mpz_class> best_path(const Model& model, const Vector& weights);

/// "Property=Value" for each decision on these edges, in order.
std::vector<std::string> decisions_along(const Model& model, std::span<const std::uint32_t> edges);

/// The largest product of the weights with any contiguous piece of a path, and so at least 0: the most by which one
/// request in flight can break a constraint.
double best_piece(const Model& model, std::span<const double> weights);
mpz_class best_piece(const Model& model, const Vector& weights);

}  // namespace vp::cone
