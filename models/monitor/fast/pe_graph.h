#pragma once

#include <array>
#include <cstdint>
#include <deque>

#include "models/monitor/fast/pe.h"

namespace vp {

/// What the PE's instructions have cost, as measured on Pe::step(). It is valid while the ISPM stays as it is, for
/// cycles in which the bus leaves the scratchpads alone.
class PeGraph {
 public:
  struct Node;

  /// One instruction, up to the start of the next.
  struct Edge {
    /// All that its timing takes from the data: where it jumps to, whether it is taken, or whether it divides by zero.
    std::uint32_t outcome = kNoOutcome;
    /// As Pe::Effects::went_back.
    bool goes_back = false;
    Cycle cycles = 0;
    /// In which of those it retires, from 0.
    Cycle retires_in = 0;
    Node* next = nullptr;
    /// For another outcome.
    Edge* sibling = nullptr;
    PeCsrs::Increments counts{};
  };

  /// The PE at the start of an instruction.
  struct Node {
    Pe::Control control;
    /// With the fields that do not depend on the data.
    PeCommit commit;
    Edge edge{};
    Node* same_place = nullptr;
  };

  /// The outcomes are 0, 1 and even addresses.
  static constexpr std::uint32_t kNoOutcome = 3;

  PeGraph(Pe& pe, Scratchpad& dspm) : pe_(pe), dspm_(dspm) {}

  /// Of the PE, which is at the start of an instruction. Older nodes may end with it.
  Node& enter();

  /// For the instruction of `node` on the PE's registers. It may change the PE's control state, but not its data.
  const Edge& edge(Node& node, std::uint32_t outcome) {
    const Edge* edge = &node.edge;
    while (edge->outcome != outcome) [[unlikely]] {
        edge = edge->sibling;
        if (edge == nullptr) return new_edge(node, outcome);
      }
    return *edge;
  }

  void clear();

 private:
  static constexpr std::size_t kMostNodes = 16384;

  Node& find();
  const Edge& new_edge(Node& node, std::uint32_t outcome);
  void measure(const Node& node, Edge& edge);

  Pe& pe_;
  Scratchpad& dspm_;
  std::array<Node*, 1024> places_{};
  std::deque<Node> nodes_;
  std::deque<Edge> siblings_;
};

}  // namespace vp
