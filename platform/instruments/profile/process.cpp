#include "platform/instruments/profile/process.h"

#include <fmt/core.h>

#include <string>
#include <utility>
#include <variant>

#include "common/input_error.h"
#include "firmware/linux/layout.h"
#include "firmware/pe/profiler.h"
#include "platform/instruments/linux/job.h"
#include "platform/instruments/linux/system.h"
#include "platform/instruments/profile/uprobes.h"
#include "platform/instruments/snapshot/snapshot.h"
#include "platform/sim/registry.h"

namespace vp {

void check_profile_method(const RunConfig& config) {
  const std::string& method = config.part<ProfileConfig>().method;
  if (!config.boots_linux()) {
    if (method != kProfileByUprobes) return;
    throw InputError("the method 'uprobe' needs Linux",
                     {.hint = R"(set boot.mode = "linux", or use profile.method = "trap", which works alike)"});
  }
  if (method != kProfileOnPe && method != kProfileByUprobes) {
    throw InputError(fmt::format("the method '{}' does not work under Linux", method),
                     {.notes = {"its probes use the APMU's registers or machine mode, which a process cannot"},
                      .hint = R"(use profile.method = "pe" or "uprobe")"});
  }
  if (RunConfig copy = config; !std::get<std::string>(registry().find_key(snapshot::kFileKey)->get(copy)).empty()) {
    throw InputError("under Linux a profile cannot start from a snapshot",
                     {.notes = {"the kernel must be told of the process before that starts"},
                      .hint = "drop --restore; the boot is skipped anyway"});
  }
  if (const unsigned core = profiled_core(config); config.cores[core].program == kIdleProgram) {
    throw InputError(fmt::format("core {} has no program, so there is no process to profile", core),
                     {.notes = {"the processes of commands are not profiled"},
                      .hint = fmt::format("set core{}.program, or set profile.core to one that has a program", core)});
  }
}

void profile_process(RunPlan& plan, const ProfilePlan& profile) {
  if (profile.method == kProfileByUprobes) return add_uprobes(plan, profile);
  if (const Image& kernel = plan.images[linux::kKernelImage]; !kernel.find("apmu_follow_ops")) {
    throw InputError("the PE cannot tell processes apart under this kernel, which has no symbols or not our driver",
                     {.where = kernel.name,
                      .hint = R"(give a vmlinux with firmware/linux/driver, or use profile.method = "uprobe")"});
  }
  for (const ProfilePlan::Function& function : profile.functions) {
    for (const FunctionShape::Point& point : function.shape.points) {
      if (point.pc < VP_LINUX_OPENSBI || point.pc >= VP_LINUX_TREE) continue;
      throw InputError(
          fmt::format("'{}' lies at addresses of OpenSBI, which would hit its milestones too", function.shape.name),
          {.where = plan.images[plan.programs[profile.core]].name, .hint = "link the program at another address"});
    }
  }
  // The same in every pass, so that all passes meet the kernel's ticks in the same cycles.
  plan.part<linux::Job>().before_exec[profile.core] += fmt::format(
      "echo {} {} >/proc/apmu_follow || exit\n", VP_PROFILE_HIT_COUNTER0, unsigned{VP_PROFILE_MILESTONE_SLOT});
}

ProfiledThread::ProfiledThread(Simulation& run, const ProfilePlan& plan, TrueTally& tally)
    : plan_(plan), tally_(tally), observers_{&tally} {
  for (unsigned core = 0; core < run.soc.cores(); ++core) {
    const linux::TaskWatch::Core& tasks = *linux::TaskWatch::of(run, core);
    run.soc.core(core).tile.add_observer(cores_.emplace_back(*this, tasks, core == plan.core));
  }
}

bool ProfiledThread::Core::follow(Address pc, Cycle now) {
  const bool is_thread = is_profiled && tasks.runs_first_thread();
  if (is_profiled) thread.tally_.set_running(is_thread, now);
  if (is_thread) {
    // The program repeats.
    if (std::exchange(thread.life_, tasks.task().life) != tasks.task().life) thread.tally_.abandon_calls(now);
  } else if (tasks.in_user_mode() && tasks.runs_program_of(thread.plan_.core)) {
    const bool has_migrated = tasks.task().life == thread.life_;
    for (std::size_t index = 0; index < thread.plan_.functions.size(); ++index) {
      if (thread.plan_.functions[index].shape.entry() == pc || (has_migrated && thread.tally_.is_in_call(index)))
        thread.run_elsewhere_.insert(index);
    }
  }
  return is_thread;
}

void ProfiledThread::Core::on_commit(const Commit& commit, Cycle now) {
  if (!follow(commit.pc, now)) return;
  for (CoreObserver* observer : thread.observers_) observer->on_commit(commit, now);
}

void ProfiledThread::Core::on_trap(const Trap& trap, Cycle now) {
  if (!follow(trap.pc, now)) return;
  for (CoreObserver* observer : thread.observers_) observer->on_trap(trap, now);
}

void ProfiledThread::Core::on_trap_return(Cycle now) {
  if (!is_profiled || !tasks.runs_first_thread()) return;
  for (CoreObserver* observer : thread.observers_) observer->on_trap_return(now);
}

}  // namespace vp
