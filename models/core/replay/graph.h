#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "models/core/replay/op.h"

namespace vp::replay {

/// The control states that have been seen, and the room for the cycles between them.
class Graph {
 public:
  /// Memory that it has not used yet costs nothing.
  explicit Graph(std::size_t bytes);
  ~Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Node& node_of(std::string_view key);
  /// Room for a record, right behind the last.
  void* append(std::size_t bytes);

  /// The next cycle might not fit.
  bool full() const;
  void clear();

 private:
  /// An entry of the hash table, which is open and at most half full.
  struct Place {
    std::uint32_t hash = 0;
    /// From the start of the room; 0 if the place is free.
    std::uint32_t node = 0;
  };

  Node& node_at(const Place& place) const;
  void grow_table();

  std::size_t bytes_;
  /// Records grow from its start. Nodes, each with its key behind it, grow from its end.
  char* room_;
  std::size_t records_end_ = 0;
  std::size_t nodes_begin_ = 0;
  std::vector<Place> table_;
  std::size_t nodes_ = 0;
};

}  // namespace vp::replay
