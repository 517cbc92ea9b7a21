#pragma once

#include "models/core/core_observer.h"
#include "models/core/fast/event_counts.h"
#include "models/core/fast/evu.h"
#include "models/core/fast/issue_stage.h"
#include "models/core/tile_debug.h"

namespace vp::cva6 {

/// The two commit ports (commit_stage, controller).
class CommitStage {
 public:
  /// The rest of the core, as far as this stage reads or tells it.
  struct Parts {
    Window& window;
    Registers& registers;
    CsrFile& csrs;
    IssueStage& issue;
    LoadStoreUnit& lsu;
    DataCache& cache;
    Evu& evu;
    EventCounts& counts;
    CoreObservers& observers;
  };
  struct Outcome {
    bool store = false;
    /// Where the core starts afresh, with nothing in its pipeline.
    Address restart = kNever;
    /// A trap or a system instruction, for which finish() is due at the end of the cycle.
    const Slot* special = nullptr;
  };

  explicit CommitStage(const Parts& parts) : parts_(parts) {}

  [[gnu::always_inline]] Outcome step(CycleState& cycle) {
    if (gate_ != nullptr) [[unlikely]] {
      return step_gated(cycle);
    }
    return step_ports<false>(cycle);
  }

  /// Changes the CSRs, which nothing may see before the next cycle.
  void finish(const Slot& slot, Cycle now);
  std::uint64_t stores_committed() const { return stores_committed_; }
  /// Those that the data cache has yet to take.
  unsigned stores_waiting() const { return parts_.lsu.stores().committed_left() + (unbuffered_store_ ? 1 : 0); }

  /// The other two need a gate.
  void set_gate(CommitGate& gate) { gate_ = &gate; }
  void restart_at(Address pc) { restart_ = pc; }
  void rouse() { roused_ = true; }

 private:
  /// `wfi` stops the commits from the cycle after its own until the one after an interrupt is pending.
  enum class Wait : std::uint8_t { kRunning, kEntering, kWaiting, kLeaving };

  template <bool Gated>
  [[gnu::always_inline]] Outcome step_ports(CycleState& cycle) {
    Window& window = parts_.window;
    if (wait_ != Wait::kRunning && waits(cycle)) [[unlikely]] {
      return {};
    }
    Slot& first = window[window.committed];
    if (window.committed == window.issued || first.done > cycle.now || parts_.cache.flushing()) return {};
    if (first.traps() || first.instruction.unit >= isa::Unit::kAtomic) [[unlikely]] {
      return Gated ? commit_special_gated(cycle, first) : commit_special(cycle, first);
    }
    const bool stores = first.instruction.unit == isa::Unit::kStore;
    if (stores && !parts_.lsu.stores().can_commit()) return {};
    if (Gated && !passes_gate(first)) return {};
    retire(cycle, first);
    if (stores) report_store(cycle, first, parts_.lsu.stores().next_to_commit());
    if (Gated) {
      unbuffered_store_ = stores;
      gate_->after_commit();
    }

    const Slot& second = window[window.committed];
    if (window.committed != window.issued && second.done <= cycle.now && !second.traps() &&
        second.instruction.unit <= isa::Unit::kLoad && (!Gated || passes_gate(second))) {
      retire(cycle, second);
      if (Gated) gate_->after_commit();
    }
    return {.store = stores};
  }

  [[gnu::always_inline]] void retire(CycleState& cycle, const Slot& slot) {
    constexpr std::uint32_t kBranch = 1U << VP_EVU_BRANCH;
    static constexpr std::array<std::uint32_t, kKinds> kEvents = {0,
                                                                  1U << VP_EVU_INTEGER,
                                                                  1U << VP_EVU_LOAD,
                                                                  1U << VP_EVU_STORE,
                                                                  kBranch,
                                                                  kBranch | 1U << VP_EVU_CALL,
                                                                  kBranch | 1U << VP_EVU_RETURN,
                                                                  1U << VP_EVU_FLOAT};
    const Decoded& instruction = slot.instruction;
    Registers& registers = parts_.registers;
    registers.committed[instruction.rd] = slot.result;
    registers.awaited &= ~(1ULL << instruction.rd);
    ++parts_.window.committed;
    cycle.moved();
    cycle.events |= kEvents[static_cast<unsigned>(instruction.kind)];
    parts_.counts.count_commit(instruction.kind);
    parts_.evu.on_commit(slot.pc);
    const bool wanted = parts_.observers.count_commit(slot.pc, cycle.now, instruction.bits);
    if (wanted || instruction.is_float_or_writes_sp) [[unlikely]] {
      finish_retiring(cycle, slot, wanted);
    }
  }

  /// `wanted`: some observer wants every commit.
  void finish_retiring(const CycleState& cycle, const Slot& slot, bool wanted);
  void report_store(const CycleState& cycle, const Slot& slot, const StoreData& data) {
    ++stores_committed_;
    const Store store{slot.pc, data.address, data.bytes, data.value & ~0ULL >> (kBusBits - 8 * data.bytes)};
    parts_.observers.tell(&CoreObserver::on_store, store, cycle.now);
  }

  [[gnu::noinline]] Outcome step_gated(CycleState& cycle);
  /// False if the gate has asked for a restart.
  bool passes_gate(const Slot& slot);
  Outcome commit_special_gated(CycleState& cycle, Slot& slot);
  bool fence_waits(isa::Op op) const;
  bool waits(CycleState& cycle);
  Outcome commit_special(CycleState& cycle, Slot& slot);
  Outcome commit_atomic(CycleState& cycle, Slot& slot);
  Outcome commit_system(CycleState& cycle, Slot& slot);
  Outcome take_trap(CycleState& cycle, const Slot& slot);

  Parts parts_;
  Wait wait_ = Wait::kRunning;
  std::uint64_t csr_operand_ = 0;
  std::uint64_t stores_committed_ = 0;

  CommitGate* gate_ = nullptr;
  Address restart_ = kNever;
  bool roused_ = false;
  /// At the gate: the store buffer has yet to hear of this cycle's commit.
  bool unbuffered_store_ = false;
};

}  // namespace vp::cva6
