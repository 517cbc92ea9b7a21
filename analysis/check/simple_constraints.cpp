#include "analysis/check/simple_constraints.h"

#include "analysis/model/paths.h"

namespace vp::cone {
namespace {

constexpr std::size_t kMaxPairEdgeVisits = 200'000'000;

/// [a][b]: whether a <= b on every path. The last index stands for the constant 0.
using CounterOrder = std::vector<std::vector<bool>>;

CounterOrder order_of(const Model& model) {
  const std::size_t zero = model.counters.size();
  CounterOrder at_most(zero + 1, std::vector<bool>(zero + 1, true));
  for (std::size_t small = 0; small <= zero; ++small) {
    for (std::size_t large = 0; large <= zero; ++large) {
      if (small == large || !at_most[small][large]) continue;
      std::vector<double> weights(zero + 1);
      weights[small] = 1;
      weights[large] = -1;
      weights.pop_back();
      Signature witness = best_path(model, weights).signature;
      witness.push_back(0);
      for (std::size_t other = large; other <= zero; ++other) {
        if (witness[small] > witness[other]) at_most[small][other] = false;
      }
    }
  }
  return at_most;
}

}  // namespace

std::vector<Vector> simple_constraints(const Model& model) {
  const std::size_t zero = model.counters.size();
  if (zero * zero * model.graph.edges.size() > kMaxPairEdgeVisits) return {};
  const CounterOrder at_most = order_of(model);

  std::vector<Vector> rows;
  const auto add = [&](std::size_t small, std::size_t large) {
    Vector& row = rows.emplace_back(zero + 1);
    row[small] = 1;
    row[large] = -1;
    row.pop_back();
  };

  // Of counters that are always equal, the last speaks for all.
  std::vector<std::size_t> leaders;
  for (std::size_t counter = 0; counter <= zero; ++counter) {
    std::size_t leader = zero;
    while (!at_most[counter][leader] || !at_most[leader][counter]) --leader;
    if (leader == counter) {
      leaders.push_back(counter);
    } else {
      add(counter, leader);
      add(leader, counter);
    }
  }
  for (const std::size_t small : leaders) {
    for (const std::size_t large : leaders) {
      bool direct = small != large && at_most[small][large];
      for (std::size_t index = 0; direct && index < leaders.size(); ++index) {
        const std::size_t middle = leaders[index];
        direct = middle == small || middle == large || !at_most[small][middle] || !at_most[middle][large];
      }
      if (direct) add(small, large);
    }
  }
  return rows;
}

}  // namespace vp::cone
