#include "models/core/replay/op.h"

namespace vp::replay {
namespace {

/// Returns whether the replay may go on.
bool end_cycle(Position& position, const EndOfCycle& end) {
  position.node = end.node;
  return ++position.now != position.limit;
}

// The next cycle was recorded right behind this one, so the host need not wait for its address.
Exit fall_through(Position& position, Op* op) {
  if (!end_cycle(position, *static_cast<EndOfCycle*>(op))) [[unlikely]] {
    return Exit::kLimit;
  }
  return run(position, behind<Op>(op, sizeof(EndOfCycle)));
}

Exit jump(Position& position, Op* op) {
  const auto& end = *static_cast<EndOfCycle*>(op);
  if (!end_cycle(position, end)) [[unlikely]] {
    return Exit::kLimit;
  }
  return run(position, end.next);
}

}  // namespace

Exit replay_sleep(Position& position, Op* op) {
  end_cycle(position, *static_cast<EndOfCycle*>(op));
  return Exit::kAsleep;
}

Exit replay_end(Position& position, Op* op) {
  auto& end = *static_cast<EndOfCycle*>(op);
  end.next = end.node->entries[0];
  if (end.next == nullptr) return end_cycle(position, end) ? Exit::kUnrecorded : Exit::kLimit;
  end.handler = end.next == behind<Op>(op, sizeof end) ? fall_through : jump;
  return run(position, op);
}

bool ends_cycle(const Op& op) {
  return op.handler == replay_sleep || op.handler == replay_end || op.handler == fall_through || op.handler == jump;
}

}  // namespace vp::replay
