#include "platform/instruments/tasks/job_watch.h"

#include <array>

#include "firmware/sdk/include/vp/task.h"
#include "models/isa/encoding.h"
#include "models/isa/instruction.h"

namespace vp {

JobWatch::JobWatch(Clock& clock, const TasksPlan& plan, unsigned hart, std::vector<JobMark>& marks)
    : clock_(clock), hart_(hart), marks_(marks) {
  for (std::size_t index = 0; index < plan.tasks.size(); ++index) {
    const PlannedTask& task = plan.tasks[index];
    for (const Address address : task.mark_addresses) tasks_by_address_.emplace_back(address, index);
    if (task.periodic && task.periodic->core == hart) periodic_.push_back({index, &*task.periodic});
  }
  want_commits(!periodic_.empty());
  std::vector<Address> watched;
  for (const auto& [address, task] : tasks_by_address_) watched.push_back(address);
  want_only_stores_to(watched);
}

void JobWatch::on_commit(const Commit& commit, Cycle now) {
  find_returns(commit.pc);
  pass(commit.pc, now);
  if (commit.rd == isa::kRa) ra_ = commit.rd_value;
  if (commit.rd == isa::kSp) sp_ = commit.rd_value;
  last_commit_ = now;
}

void JobWatch::on_trap(const Trap& trap, Cycle now) {
  // What preempts a function that has returned is no part of its job.
  find_returns(trap.pc);
  // An ecall never commits. Any other instruction is tried again.
  if (trap.cause >= isa::kEnvironmentCall && trap.cause <= isa::kEnvironmentCall + unsigned{isa::kMachine})
    pass(trap.pc, now);
}

void JobWatch::find_returns(Address pc) {
  for (Periodic& one : periodic_) {
    if (one.call != std::pair(pc, sp_)) continue;
    one.call.reset();
    // The return was the job's last instruction, and this one may have waited long.
    mark({JobMark::Kind::kComplete, one.task, last_commit_, hart_, pc});
  }
}

void JobWatch::pass(Address pc, Cycle now) {
  for (Periodic& one : periodic_) {
    if (!one.started && pc == one.jobs->start) {
      one.started = true;
      mark({JobMark::Kind::kStart, one.task, now, hart_, pc});
    }
    if (pc != one.jobs->end) continue;
    if (!one.jobs->ends_on_return) {
      mark({JobMark::Kind::kComplete, one.task, now, hart_, pc});
    } else if (!one.call) {
      one.call = {ra_, sp_};
    }
  }
}

void JobWatch::on_store(const Store& store, Cycle now) {
  static constexpr std::array<std::pair<unsigned, JobMark::Kind>, 4> kKinds = {
      {{VP_JOB_RELEASE, JobMark::Kind::kRelease},
       {VP_JOB_RELEASE_AT, JobMark::Kind::kReleaseAt},
       {VP_JOB_SKIP, JobMark::Kind::kSkip},
       {VP_JOB_COMPLETE, JobMark::Kind::kComplete}}};
  for (const auto& [address, task] : tasks_by_address_) {
    if (store.address != address || store.bytes != sizeof store.value) continue;
    for (const auto& [code, kind] : kKinds) {
      if (store.value % (1U << VP_JOB_KIND_BITS) == code)
        mark({kind, task, now, hart_, store.pc, store.value >> VP_JOB_KIND_BITS});
    }
  }
}

void JobWatch::mark(const JobMark& made) {
  marks_.push_back(made);
  clock_.stop();
}

}  // namespace vp
