#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "models/bus/clock.h"
#include "models/core/core_observer.h"
#include "models/isa/instruction.h"
#include "platform/instruments/tasks/task_plan.h"

namespace vp {

struct JobMark {
  /// The order in which those of one cycle count.
  enum class Kind { kStart, kRelease, kReleaseAt, kSkip, kComplete };

  Kind kind;
  /// Its index in the plan.
  std::size_t task;
  Cycle cycle;
  unsigned hart;
  Address pc;
  /// For kReleaseAt: all but its top bits.
  std::uint64_t mtime = 0;
};

/// Watches one hart for what releases or completes a job. It adds that to `marks`, and stops the clock.
class JobWatch final : public CoreObserver {
 public:
  JobWatch(Clock& clock, const TasksPlan& plan, unsigned hart, std::vector<JobMark>& marks);

  void on_commit(const Commit& commit, Cycle now) override;
  void on_store(const Store& store, Cycle now) override;
  void on_trap(const Trap& trap, Cycle now) override;
  void start_with(const std::array<std::uint64_t, isa::kRegisters>& registers) {
    ra_ = registers[isa::kRa];
    sp_ = registers[isa::kSp];
  }

 private:
  struct Periodic {
    std::size_t task;
    const PeriodicJobs* jobs;
    bool started = false;
    /// The return address and stack pointer of the job's call. Other tasks have other stacks.
    std::optional<std::pair<Address, Address>> call{};
  };

  /// The hart has come to this instruction.
  void find_returns(Address pc);
  /// It has carried it out.
  void pass(Address pc, Cycle now);
  void mark(const JobMark& made);

  Clock& clock_;
  unsigned hart_;
  std::vector<JobMark>& marks_;
  std::vector<std::pair<Address, std::size_t>> tasks_by_address_;
  std::vector<Periodic> periodic_;
  Address ra_ = 0;
  Address sp_ = 0;
  Cycle last_commit_ = 0;
};

}  // namespace vp
