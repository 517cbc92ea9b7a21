#pragma once

#include <deque>
#include <set>
#include <vector>

#include "platform/instruments/linux/task_watch.h"
#include "platform/instruments/profile/profile_plan.h"
#include "platform/instruments/profile/true_tally.h"

// A profile under Linux is of one thread: the first of the core's process, while it is on that core.

namespace vp {

/// Throws InputError unless the method can work in this run, with Linux or without.
void check_profile_method(const RunConfig& config);

/// Has the job start the process under the PE's profiler or under uprobes. Throws InputError.
void profile_process(RunPlan& plan, const ProfilePlan& profile);

/// Shows the simulator's tallies that thread alone, and notes the calls that others make in the same program.
class ProfiledThread {
 public:
  ProfiledThread(Simulation& run, const ProfilePlan& plan, TrueTally& tally);

  /// One more that is to see only the thread.
  void add_observer(CoreObserver& observer) { observers_.push_back(&observer); }
  bool has_started() const { return life_ != 0; }
  bool has_called_exec() const { return cores_[plan_.core].tasks.process_was_replaced(); }
  /// In another thread or a child, or on another core, even for a part of a call.
  bool has_run_elsewhere(std::size_t function) const { return run_elsewhere_.contains(function); }

 private:
  struct Core final : CoreObserver {
    Core(ProfiledThread& thread, const linux::TaskWatch::Core& tasks, bool is_profiled)
        : thread(thread), tasks(tasks), is_profiled(is_profiled) {}

    void on_commit(const Commit& commit, Cycle now) override;
    void on_trap(const Trap& trap, Cycle now) override;
    void on_trap_return(Cycle now) override;
    /// Returns whether this step is the thread's.
    bool follow(Address pc, Cycle now);

    ProfiledThread& thread;
    const linux::TaskWatch::Core& tasks;
    bool is_profiled;
  };

  const ProfilePlan& plan_;
  TrueTally& tally_;
  std::vector<CoreObserver*> observers_;
  std::deque<Core> cores_;
  std::uint32_t life_ = 0;
  std::set<std::size_t> run_elsewhere_;
};

}  // namespace vp
