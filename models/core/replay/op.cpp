#include "models/core/replay/op.h"

namespace vp::replay {
namespace {

Op* run_sleep(Position& position, Op* op) {
  position.node = static_cast<EndOfCycle*>(op)->node;
  ++position.now;
  return halt(position, Exit::kAsleep);
}

constexpr OpType kStop{nullptr, [](Position&, Op* op) { return op; }, OpType::kLast};

}  // namespace

Op* run_end(Position& position, Op* op) {
  auto& end = *static_cast<EndOfCycle*>(op);
  position.node = end.node;
  if (++position.now == position.limit) return halt(position, Exit::kLimit);
  if (end.next == nullptr) [[unlikely]] {
    end.next = end.node->entries[0];
    if (end.next == nullptr) return halt(position, Exit::kUnrecorded);
  }
  return end.next;
}

const OpType kEndOfCycle = kOpType<run_end, OpType::kEnd>;
const OpType kSleep = kOpType<run_sleep, OpType::kLast>;
Op stop{&kStop};

}  // namespace vp::replay
