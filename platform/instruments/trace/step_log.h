#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "models/bus/cycle.h"
#include "models/core/core_observer.h"
#include "models/isa/encoding.h"
#include "models/monitor/pe_status.h"
#include "platform/instruments/linux/task_watch.h"
#include "platform/sim/debug_config.h"

// What a trace and a timeline record inside the cycles, to be written between them.

namespace vp {

/// Holds what happens between two stops of the clock, so that nothing is formatted or written inside a cycle.
/// An Entry has a `cycle`, and they come in its order.
template <typename Entry>
class Backlog {
 public:
  /// False if it is not kept.
  bool add(const Entry& entry) {
    if (entry.cycle >= horizon_) return false;
    entries_.push_back(entry);
    return true;
  }

  /// Hands over the entries before cycle `before`.
  template <typename Visit>
  void take(Cycle before, const Visit& visit) {
    std::size_t taken = 0;
    for (; taken < entries_.size() && entries_[taken].cycle < before; ++taken) visit(Entry(entries_[taken]));
    entries_.erase(entries_.begin(), entries_.begin() + taken);
    horizon_ = before + kLongestBatch;
  }

 protected:
  Entry& newest() { return entries_.back(); }

 private:
  /// The clock goes further without a stop only once the run is over, while its last stores are performed.
  static constexpr Cycle kLongestBatch = 1 << 16;

  Cycle horizon_ = kLongestBatch;
  std::vector<Entry> entries_;
};

/// One thing that a hart or the PE did.
struct Step {
  enum class Kind : std::uint8_t { kInstruction, kTrap, kSleep, kWake };

  Cycle cycle = 0;
  Address pc = 0;
  Kind kind = Kind::kInstruction;
  /// A hart's trap tells only whether it came from a process of Linux, as user mode.
  std::uint8_t privilege = 0;
  /// In bytes. The PE reports a compressed instruction in its 32-bit form.
  std::uint8_t length = 0;
  /// 0 if no register was written.
  std::uint8_t rd = 0;
  std::uint32_t instruction = 0;
  /// What `rd` got, or a trap's cause.
  std::uint64_t result = 0;
  /// A load's virtual address, a store's physical one, or a trap's value.
  Address address = 0;
  std::uint64_t stored = 0;
  linux::Task task{};
};

/// `tasks` is null without Linux.
inline Step step_of(const Commit& commit, Cycle now, const linux::TaskWatch::Core* tasks) {
  return {.cycle = now,
          .pc = commit.pc,
          .privilege = commit.privilege,
          .length = static_cast<std::uint8_t>((commit.instruction & 3) == 3 ? 4 : 2),
          .rd = commit.rd,
          .instruction = commit.instruction,
          .result = commit.rd_value,
          .address = commit.is_load ? commit.load_address : 0,
          .task = tasks != nullptr ? tasks->task() : linux::Task()};
}

inline Step step_of(const Trap& trap, Cycle now, const linux::TaskWatch::Core* tasks) {
  return {.cycle = now,
          .pc = trap.pc,
          .kind = Step::Kind::kTrap,
          .privilege = tasks != nullptr && tasks->in_user_mode() ? isa::kUser : isa::kMachine,
          .result = trap.cause,
          .address = trap.tval,
          .task = tasks != nullptr ? tasks->task() : linux::Task()};
}

/// A hart's steps, up to its first instruction from cycle `end` on: that tells where the one before it went.
class HartSteps final : public Backlog<Step>, public CoreObserver {
 public:
  HartSteps(Simulation& run, unsigned hart, Cycle end) : tasks_(linux::TaskWatch::of(run, hart)), end_(end) {
    run.soc.core(hart).tile.add_observer(*this);
  }

  void on_commit(const Commit& commit, Cycle now) override {
    commit_kept_ = !ended_ && add(step_of(commit, now, tasks_));
    ended_ = now >= end_;
    if (ended_) want_commits(false);
  }

  void on_store(const Store& store, Cycle /*now*/) override {
    if (!commit_kept_ || ended_) return;
    newest().address = store.address;
    newest().stored = store.value;
  }

  void on_trap(const Trap& trap, Cycle now) override {
    if (!ended_) add(step_of(trap, now, tasks_));
  }

  void on_wait(bool waiting, Cycle now) override {
    if (!ended_) add({.cycle = now, .kind = waiting ? Step::Kind::kSleep : Step::Kind::kWake});
  }

 private:
  const linux::TaskWatch::Core* tasks_;
  Cycle end_;
  bool ended_ = false;
  bool commit_kept_ = false;
};

/// The same for the PE.
class PeSteps final : public Backlog<Step>, public PeObserver {
 public:
  using LoopFilter = std::function<bool(const PeLoop&)>;

  PeSteps(Cycle end, LoopFilter can_miss) : end_(end), can_miss_(std::move(can_miss)) {}

  void on_commit(const PeCommit& commit, Cycle now) override {
    if (ended_) return;
    ended_ = now >= end_;
    add({.cycle = now,
         .pc = commit.pc,
         .kind = commit.trap ? Step::Kind::kTrap : Step::Kind::kInstruction,
         .privilege = commit.privilege,
         .length = static_cast<std::uint8_t>(commit.compressed ? 2 : 4),
         .rd = commit.rd,
         .instruction = commit.instruction,
         .result = commit.trap ? commit.trap->cause : commit.rd_value,
         .address = commit.trap ? commit.trap->tval : commit.memory_address,
         .stored = commit.store_data});
  }

  bool can_miss(const PeLoop& loop) const override { return ended_ || can_miss_(loop); }

 private:
  Cycle end_;
  LoopFilter can_miss_;
  bool ended_ = false;
};

/// The warning for a run of `cycles` that ended before the window of `option` began.
inline std::string missed_window(std::string_view option, const CycleWindow& window, Cycle cycles) {
  return fmt::format("{} recorded nothing: its window begins at cycle {}, and the run had only {}", option, window.from,
                     cycles);
}

}  // namespace vp
