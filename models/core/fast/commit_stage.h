#pragma once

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
    IssueStage& issue;
    LoadStoreUnit& lsu;
    DataCache& cache;
    Evu& evu;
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
  void finish(CycleState& cycle, const Slot& slot);

  /// The other two need a gate. A core that has one is never replayed.
  void set_gate(CommitGate& gate) { gate_ = &gate; }
  void restart_at(Address pc) { restart_ = pc; }
  void rouse() { roused_ = true; }

  /// A `wfi` has committed, and no interrupt has come since.
  bool is_waiting() const { return wait_ == Wait::kEntering || wait_ == Wait::kWaiting; }
  /// These two are for a core that is not being replayed.
  void start_waiting() { wait_ = Wait::kEntering; }
  void freeze() { wait_ = Wait::kFrozen; }

  void describe(auto& key) { key(wait_); }

 private:
  /// `wfi` stops the commits from the cycle after its own until the one after an interrupt is pending.
  enum class Wait : std::uint8_t { kRunning, kEntering, kWaiting, kLeaving, kFrozen };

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
    if (stores) commit_store(cycle, first);
    if (Gated) gate_->after_commit();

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
    parts_.window.awaited &= ~(1ULL << instruction.rd);
    ++parts_.window.committed;
    cycle.moved();
    cycle.events |= kEvents[static_cast<unsigned>(instruction.kind)];
    cycle.data([pc = slot.pc, bits = instruction.bits, kind = static_cast<unsigned>(instruction.kind)](Datapath& data) {
      data.history.commits.add({pc, data.now, bits});
      data.counts.count_commit(static_cast<Kind>(kind));
    });
    parts_.evu.on_commit(cycle, slot.pc);
    if (cycle.commits_wanted || instruction.is_float_or_writes_sp) [[unlikely]] {
      finish_retiring(cycle, slot);
    }
  }

  [[gnu::always_inline]] static void commit_store(CycleState& cycle, const Slot& slot) {
    const auto bytes = std::uint32_t{slot.instruction.bytes};
    const bool wanted = cycle.data([pc = slot.pc, bytes, age = unsigned{cycle.age_of(slot.access)}](Datapath& data) {
      const Access& access = data.accesses[age];
      const Address address = access.physical;
      data.history.add({pc, address, bytes, access.value & ~0ULL >> (kBusBits - 8 * bytes)});
      return data.tile.observers.want_store(address);
    });
    if (wanted) tell_of_store(cycle);
  }

  static void finish_retiring(CycleState& cycle, const Slot& slot);
  static void tell_of_store(CycleState& cycle);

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

  CommitGate* gate_ = nullptr;
  Address restart_ = kNever;
  bool roused_ = false;
};

}  // namespace vp::cva6
