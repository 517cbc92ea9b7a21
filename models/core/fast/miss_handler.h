#pragma once

#include "models/core/fast/cache_port.h"
#include "models/core/fast/core_bus.h"

namespace vp::cva6 {

/// Fills, upgrades, evictions and flushes (miss_handler, with the coherence patch). In each cycle: show(), the ports
/// and the snoop, step().
class MissHandler {
 public:
  /// What waits for it at the start of a cycle.
  struct Demands {
    PortId missing = kNoPort;
    bool ports_busy = false;
    bool flush = false;
    /// An atomic that is next to commit, with no store before it.
    AccessId atomic = kNoAccess;
  };

  explicit MissHandler(CoreBus& bus) : bus_(bus) {}

  bool idle() const { return state_ == State::kIdle; }
  /// Only the bus can change its state.
  bool waits() const {
    return idle() || state_ == State::kAtomicWait || (state_ == State::kFill && !arrived_) || requested_ ||
           (writing_back_ && (state_ == State::kRequest || state_ == State::kEvict));
  }
  /// Of the miss register, which changes only in step().
  PortId owner() const { return owner_; }
  /// What it does in this cycle.
  void show(CycleState& cycle, HandlerView& view) const;
  /// Returns true when a flush ends.
  bool step(CycleState& cycle, const Demands& demands);

  /// The line is being written back, so a snoop must wait.
  static bool is_leaving(const Datapath& data, Address line) {
    return data.miss.victim.holds(line) || line == data.miss.written_line;
  }
  bool snooped_line_is_leaving(CycleState& cycle) const;
  void on_snoop_invalidates(CycleState& cycle);

  /// The atomic's line is out of the cache, and its access may start.
  bool atomic_may_start() const { return state_ == State::kAtomicRequest && !writing_back_; }
  void on_atomic_started() { state_ = State::kAtomicWait; }
  void on_atomic_done() { state_ = State::kIdle; }
  bool holds_store() const { return owner_ == kStorePort; }
  /// The store has left the store buffer.
  bool holds_granted_store() const { return holds_store() && granted_; }

  void describe(auto& key) {
    key(state_, owner_, upgrade_, requested_, arrived_, writing_back_);
    key.when(owner_ != kNoPort, lost_, granted_);
    key.when(arrived_, arrived_shared_);
    key.when(!idle(), for_atomic_);
  }

 private:
  enum class State : std::uint8_t {
    kInit,
    kIdle,
    kRead,
    kReplace,
    kEvict,
    kRequest,
    kFill,
    kFlushRead,
    kFlushCheck,
    kAtomicRequest,
    kAtomicWait
  };

  void take_demand(CycleState& cycle, const Demands& demands);
  void choose_victim(CycleState& cycle);
  void evict(CycleState& cycle);
  void request_line(CycleState& cycle);
  void fill(CycleState& cycle);
  /// A flush, or an atomic, still has to write back a line of the current set.
  bool has_dirty_line(CycleState& cycle) const;
  bool awaits_last_write(CycleState& cycle) const;
  bool check_flush(CycleState& cycle);

  CoreBus& bus_;
  State state_ = State::kInit;
  PortId owner_ = kNoPort;
  bool upgrade_ = false;
  /// A snoop took the line while its upgrade waited.
  bool lost_ = false;
  bool granted_ = false;
  bool requested_ = false;
  /// The last beat came in the previous cycle.
  bool arrived_ = false;
  bool arrived_shared_ = false;
  bool for_atomic_ = false;
  bool writing_back_ = false;
};

}  // namespace vp::cva6
