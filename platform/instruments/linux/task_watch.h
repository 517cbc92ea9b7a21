#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/isa/encoding.h"
#include "platform/instruments/linux/task.h"
#include "platform/sim/core_memory.h"
#include "platform/sim/simulation.h"

namespace vp::linux {

/// Follows Linux's tasks from the cores' commits and page tables. It needs no help from the kernel, nor its symbols.
class TaskWatch final : public Instrument {
 public:
  /// An observer of the core that is added later finds it up to date in each call.
  class Core final : public CoreObserver {
   public:
    Core(TaskWatch& watch, unsigned index) : watch_(watch), index_(index), slot_(watch.add_slot()) {}

    const Task& task() const { return state().task; }
    /// Of the last commit or trap.
    bool in_user_mode() const { return privilege_ == isa::kUser; }
    /// The task runs that core's coreN.program: as its process, or as a child that has not called exec.
    bool runs_program_of(unsigned core) const { return state().program_of == core; }
    /// It is a thread of this core's process.
    bool runs_own_process() const { return runs_program_of(index_) && state().page_table == process_table_; }
    bool runs_first_thread() const { return runs_program_of(index_) && task().life == first_thread_; }
    /// One of that process's threads has run on another core.
    bool process_has_strayed() const { return has_strayed_; }
    /// Its first thread has called exec, and so has become another program.
    bool process_was_replaced() const { return was_replaced_; }

    void on_commit(const Commit& commit, Cycle now) override;
    void on_trap(const Trap& trap, Cycle now) override;
    void on_trap_return(Cycle now) override;

   private:
    friend class TaskWatch;
    struct State {
      Task task{};
      /// The rest is as of its last time in user mode.
      Address page_table = 0;
      std::optional<unsigned> program_of{};
    };

    const State& state() const { return watch_.slots_[slot_]; }
    void follow_kernel(const Commit& commit);
    void switch_tasks();
    void enter_user_mode();
    void enter_address_space(State& own);

    TaskWatch& watch_;
    unsigned index_;
    std::uint32_t slot_;
    std::uint8_t privilege_ = isa::kMachine;
    bool after_trap_return_ = false;
    /// The arguments and the return address of the kernel's last call, and what ra holds now.
    std::array<Address, 2> arguments_{};
    Address call_returns_to_ = 0;
    Address return_address_ = 0;

    /// The task or its page table has changed since it was last in user mode.
    bool has_changed_ = true;
    /// So the address space is read at each return from a trap, in case that leads there.
    bool needs_reading_ = true;
    State reading_;
    Address process_table_ = 0;
    std::uint32_t first_thread_ = 0;
    bool has_strayed_ = false;
    bool was_replaced_ = false;
  };

  explicit TaskWatch(Simulation& run) : run_(run), memory_(run.soc) {}

  /// Null without Linux. The first call starts the watch, which slows `fast` down, and must precede cycle 0.
  static const Core* of(Simulation& run, unsigned core);

  void start() override { serve(); }
  void serve() override;

 private:
  std::uint32_t add_slot();
  Core::State read_address_space(const Core& core);
  std::optional<std::string> executed_path(unsigned core, Address table, int level, int& pages_left);
  std::uint32_t program_at(const std::string& path) const;

  Simulation& run_;
  CoreMemory memory_;
  std::deque<Core> cores_;
  std::vector<Core::State> slots_;
  /// By the address of a task_struct.
  std::map<Address, std::uint32_t> slot_of_;
  std::uint32_t lives_ = 0;
};

}  // namespace vp::linux
