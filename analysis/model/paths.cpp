#include "analysis/model/paths.h"

#include <algorithm>
#include <limits>

namespace vp::cone {
namespace {

template <typename Number>
void add_weighted(Number& sum, std::span<const Number> weights, const PathGraph::Increment& increment) {
  // Nearly every amount is 1, which spares a big integer a temporary.
  if (increment.amount == 1) {
    sum += weights[increment.counter];
  } else {
    sum += weights[increment.counter] * increment.amount;
  }
}

template <typename Number>
BestPath<Number> longest_path(const Model& model, std::span<const Number> weights) {
  constexpr std::uint32_t kUnreached = std::numeric_limits<std::uint32_t>::max();
  const PathGraph& graph = model.graph;
  std::vector<Number> best(graph.nodes);
  std::vector<std::uint32_t> arrival(graph.nodes, kUnreached);
  Number sum{};
  for (std::uint32_t index = 0; index < graph.edges.size(); ++index) {
    const PathGraph::Edge& edge = graph.edges[index];
    sum = best[edge.from];
    for (const PathGraph::Increment& increment : edge.increments) add_weighted(sum, weights, increment);
    if (arrival[edge.to] != kUnreached && sum <= best[edge.to]) continue;
    best[edge.to] = sum;
    arrival[edge.to] = index;
  }

  BestPath<Number> path{.value = best.back(), .signature = Signature(model.counters.size()), .edges = {}};
  for (std::uint32_t node = graph.nodes - 1; node != 0; node = graph.edges[arrival[node]].from) {
    path.edges.push_back(arrival[node]);
    for (const auto& [counter, amount] : graph.edges[arrival[node]].increments) path.signature[counter] += amount;
  }
  std::reverse(path.edges.begin(), path.edges.end());
  return path;
}

// Kadane's maximum subarray, over a graph.
template <typename Number>
Number longest_piece(const Model& model, std::span<const Number> weights) {
  std::vector<Number> best_ending_at(model.graph.nodes);
  Number best{};
  Number sum{};
  for (const PathGraph::Edge& edge : model.graph.edges) {
    sum = best_ending_at[edge.from];
    for (const PathGraph::Increment& increment : edge.increments) {
      add_weighted(sum, weights, increment);
      if (sum < 0) sum = 0;
      if (sum > best) best = sum;
    }
    if (sum > best_ending_at[edge.to]) best_ending_at[edge.to] = sum;
  }
  return best;
}

}  // namespace

BestPath<double> best_path(const Model& model, std::span<const double> weights) { return longest_path(model, weights); }
BestPath<mpz_class> best_path(const Model& model, const Vector& weights) {
  return longest_path<mpz_class>(model, weights);
}

double best_piece(const Model& model, std::span<const double> weights) { return longest_piece(model, weights); }
mpz_class best_piece(const Model& model, const Vector& weights) { return longest_piece<mpz_class>(model, weights); }

std::vector<std::string> decisions_along(const Model& model, std::span<const std::uint32_t> edges) {
  std::vector<std::string> decisions;
  for (const std::uint32_t index : edges) {
    const std::string& decision = model.graph.edges[index].decision;
    if (!decision.empty()) decisions.push_back(decision);
  }
  return decisions;
}

}  // namespace vp::cone
