#include "models/core/replay/graph.h"

#include <sys/mman.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <utility>

#include "models/bus/check.h"
#include "models/core/replay/key.h"

namespace vp::replay {
namespace {

constexpr std::size_t kFirstPlaces = 1024;
/// At each end of the room. A small graph stays in these, and a larger one is spared thousands of page faults.
constexpr std::size_t kSmallPageBytes = 256 << 10;

char* map_room(std::size_t bytes) {
  void* room = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED) throw std::bad_alloc();
  if (bytes > 2 * kSmallPageBytes)
    madvise(static_cast<char*>(room) + kSmallPageBytes, bytes - 2 * kSmallPageBytes, MADV_HUGEPAGE);
  return static_cast<char*>(room);
}

}  // namespace

Graph::Graph(std::size_t bytes) : bytes_(bytes / sizeof(Op) * sizeof(Op)), room_(map_room(bytes_)) { clear(); }

Graph::~Graph() { munmap(room_, bytes_); }

Node& Graph::node_at(const Place& place) const { return *behind<Node>(room_, place.node); }

Node& Graph::node_of(std::string_view key) {
  if (2 * nodes_ == table_.size()) grow_table();
  const auto hash = static_cast<std::uint32_t>(XXH3_64bits(key.data(), key.size()));
  std::size_t index = hash & (table_.size() - 1);
  for (; table_[index].node != 0; index = (index + 1) & (table_.size() - 1)) {
    if (table_[index].hash == hash && node_at(table_[index]).key == key) return node_at(table_[index]);
  }
  ++nodes_;
  nodes_begin_ -= sizeof(Node) + padded(key.size());
  table_[index] = {hash, static_cast<std::uint32_t>(nodes_begin_)};
  char* const copy = room_ + nodes_begin_ + sizeof(Node);
  return *new (room_ + nodes_begin_) Node{.key = {copy, key.copy(copy, key.size())}};
}

void Graph::grow_table() {
  const std::vector<Place> old = std::exchange(table_, std::vector<Place>(2 * table_.size()));
  for (const Place& place : old) {
    if (place.node == 0) continue;
    std::size_t index = place.hash & (table_.size() - 1);
    while (table_[index].node != 0) index = (index + 1) & (table_.size() - 1);
    table_[index] = place;
  }
}

void* Graph::append(std::size_t bytes) {
  check(records_end_ + bytes + kMostKeyBytes <= nodes_begin_, "a recorded cycle is too long");
  return room_ + std::exchange(records_end_, records_end_ + bytes);
}

bool Graph::full() const {
  constexpr std::size_t kMostCycleBytes = 4 * kMostKeyBytes;
  return records_end_ + kMostCycleBytes > nodes_begin_;
}

void Graph::clear() {
  table_.assign(kFirstPlaces, {});
  nodes_ = records_end_ = 0;
  nodes_begin_ = bytes_;
}

}  // namespace vp::replay
