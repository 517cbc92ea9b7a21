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
    StoreData miss;
    bool ports_busy = false;
    bool flush = false;
    /// The address of an atomic that is next to commit, with no store before it.
    Address atomic = kNever;
  };

  MissHandler(CacheArray& array, CoreBus& bus) : array_(array), bus_(bus), set_(1) {}

  bool idle() const { return state_ == State::kIdle; }
  /// Only the bus can change its state.
  bool waits() const {
    return idle() || state_ == State::kAtomicWait || (state_ == State::kFill && !arrived_) || requested_ ||
           (writing_back_ && (state_ == State::kRequest || state_ == State::kEvict));
  }
  /// Its miss register, which changes only in step(), and then what it does in this cycle.
  void show_miss(HandlerView& view) const;
  void show(HandlerView& view) const;
  /// Returns true when a flush ends.
  bool step(CycleState& cycle, const Demands& demands);

  /// The line is being written back, so a snoop must wait.
  bool is_leaving(Address address) const;
  void on_snoop_invalidates(Address address) {
    lost_ |= upgrade_ && address / kL1LineBytes == miss_.address / kL1LineBytes;
  }

  /// The atomic's line is out of the cache, and its access may start.
  bool atomic_may_start() const { return state_ == State::kAtomicRequest && !writing_back_; }
  void on_atomic_started() { state_ = State::kAtomicWait; }
  void on_atomic_done() { state_ = State::kIdle; }
  bool holds_store() const { return owner_ == kStorePort; }
  /// The store has left the store buffer.
  bool holds_granted_store() const { return holds_store() && granted_; }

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

  void take_demand(const Demands& demands);
  void choose_victim(CycleState& cycle);
  void start_eviction(unsigned way);
  void evict();
  void request_line();
  void fill();
  /// The ways that a flush, or an atomic, still has to write back in the current set.
  std::uint32_t dirty_ways() const;
  unsigned atomic_way() const { return is_dram(atomic_) ? array_[set_].find(atomic_) : CacheSet::kAbsent; }
  bool awaits_last_write() const { return writing_back_ && atomic_ == kNever && set_ + 1 == array_.sets(); }
  bool check_flush();

  CacheArray& array_;
  CoreBus& bus_;
  State state_ = State::kInit;
  /// A core has left reset a cycle before cycle 0, and cleared one set.
  unsigned set_;
  unsigned way_ = 0;
  std::uint8_t lfsr_ = 0;

  PortId owner_ = kNoPort;
  StoreData miss_;
  bool upgrade_ = false;
  /// A snoop took the line while its upgrade waited.
  bool lost_ = false;
  bool granted_ = false;
  bool requested_ = false;
  /// The last beat came in the previous cycle.
  bool arrived_ = false;
  bool arrived_shared_ = false;
  L1Line line_{};
  Address atomic_ = kNever;

  Address victim_ = 0;
  bool writing_back_ = false;
  Address written_line_ = 0;
};

}  // namespace vp::cva6
