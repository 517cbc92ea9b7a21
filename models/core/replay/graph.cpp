#include "models/core/replay/graph.h"

#include <utility>

#include "models/bus/check.h"
#include "models/core/replay/key.h"

namespace vp::replay {

Graph::Graph(std::size_t bytes) : bytes_(bytes), room_(std::make_unique_for_overwrite<char[]>(bytes)) {}

Node& Graph::node_of(std::string_view key) {
  // The copy stays only if the key is new, which saves a second lookup.
  char* const copy = &room_[bytes_ - key_bytes_ - key.size()];
  key.copy(copy, key.size());
  const auto [entry, is_new] = nodes_.try_emplace({copy, key.size()});
  if (is_new) {
    key_bytes_ += key.size();
    entry->second.key = entry->first;
  }
  return entry->second;
}

void* Graph::append(std::size_t bytes) {
  check(record_bytes_ + bytes + key_bytes_ + kMostKeyBytes <= bytes_, "a recorded cycle is too long");
  return &room_[std::exchange(record_bytes_, record_bytes_ + bytes)];
}

bool Graph::full() const {
  constexpr std::size_t kMostCycleBytes = 4 * kMostKeyBytes;
  constexpr std::size_t kBytesPerNode = 96;  // In the hash table.
  return record_bytes_ + key_bytes_ + nodes_.size() * kBytesPerNode + kMostCycleBytes > bytes_;
}

void Graph::clear() {
  nodes_.clear();
  record_bytes_ = key_bytes_ = 0;
}

}  // namespace vp::replay
