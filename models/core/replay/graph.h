#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <unordered_map>

#include "models/core/replay/op.h"

namespace vp::replay {

/// The control states that have been seen, and the room for the cycles between them.
class Graph {
 public:
  /// Memory that it has not used yet costs nothing.
  explicit Graph(std::size_t bytes);

  Node& node_of(std::string_view key);
  /// Room for a record, right behind the last.
  void* append(std::size_t bytes);

  /// The next cycle might not fit.
  bool full() const;
  void clear();

 private:
  std::size_t bytes_;
  /// Records grow from its start, and keys from its end.
  std::unique_ptr<char[]> room_;
  std::size_t record_bytes_ = 0;
  std::size_t key_bytes_ = 0;
  std::unordered_map<std::string_view, Node> nodes_;
};

}  // namespace vp::replay
