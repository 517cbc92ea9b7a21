#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <string>
#include <vector>

namespace vp::cone {

/// The paths of a µDD, as an acyclic graph in which every walk from the first node to the last is a real path: a node
/// is split wherever an earlier decision is tested again. It can hold far more paths than could be listed.
struct PathGraph {
  struct Increment {
    /// An index into Model::counters.
    std::uint32_t counter = 0;
    std::int64_t amount = 0;
  };
  struct Edge {
    /// `from` is less than `to`.
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    /// "Property=Value" if the edge stands for a decision; otherwise empty.
    std::string decision;
    /// In the order in which they happen, so a counter may recur. An amount is negative only for a part of a group
    /// that the flow leaves to be worked out as the total less the other parts.
    std::vector<Increment> increments;
  };

  /// At least 2.
  std::uint32_t nodes = 0;
  /// Sorted by `from`. Each lies on some path.
  std::vector<Edge> edges;
};

/// States that a total is the sum of its parts; all are indices into Model::counters. The graph already counts the
/// members that the flow never increments, so nothing needs to be derived from data.
struct CounterGroup {
  std::uint32_t total = 0;
  std::vector<std::uint32_t> parts;
};

/// One model: a file with its features decided.
struct Model {
  /// For messages.
  std::string name;
  /// Every counter that the file names, whichever features are on, so all members of a family have the same list.
  std::vector<std::string> counters;
  std::vector<CounterGroup> groups;
  PathGraph graph;
};

/// A coefficient, or a count, for each of a model's counters.
using Vector = std::vector<mpz_class>;

/// A cone as a.v = 0 and a.v <= 0. No row is redundant, and each has coprime integers.
struct Constraints {
  std::vector<Vector> equalities;
  std::vector<Vector> inequalities;

  bool operator==(const Constraints&) const = default;
};

/// The model as seen through some of its counters, which keep their order and are numbered anew. The others are
/// unknown, not zero. `measured` has an entry for each of `model.counters`.
Model project(const Model& model, const std::vector<bool>& measured);

}  // namespace vp::cone
