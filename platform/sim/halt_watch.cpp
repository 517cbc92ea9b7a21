#include "platform/sim/halt_watch.h"

#include <utility>

#include "firmware/sdk/include/vp/halt.h"
#include "models/bus/archive.h"
#include "platform/counters/counter_spec.h"

namespace vp {
namespace {

constexpr std::uint64_t kMachineExternalInterrupt = std::uint64_t{1} << 63 | 11;
/// The handler answers within twenty. The rest is for a program that masks interrupts for a moment.
constexpr std::uint64_t kMostCommitsToAnswer = 2000;
/// A kernel masks them for a whole timer tick, or while it prints.
constexpr std::uint64_t kMostCommitsOfKernel = 1'000'000;

}  // namespace

void HaltWatch::deliver(const InterruptLines& lines, Cycle visible) {
  const bool line = (lines >> (VP_HALT_CHANNEL0 + core_) & 1) != 0;
  if (line && !line_) {
    rises_ = {rises_[1], visible};
    unanswered_commits_ = 0;  // The core may have fallen asleep before its last answer arrived.
  }
  if (!line && line_) fall_ = visible;
  line_ = line;
  if (line) want_commits(true);
}

void HaltWatch::on_commit(const Commit& /*commit*/, Cycle now) {
  const bool commanded = rises_[1] <= now && (line_ || now < fall_);
  unanswered_commits_ = commanded ? unanswered_commits_ + 1 : 0;
  if (!line_ && now >= fall_) want_commits(false);
  most_unanswered_commits_ = std::max(most_unanswered_commits_, unanswered_commits_);
}

bool HaltWatch::ignores_command() const {
  return unanswered_commits_ > (driver_code_ ? kMostCommitsOfKernel : kMostCommitsToAnswer);
}

std::optional<Cycle> HaltWatch::last_command(Cycle now) const {
  const Cycle rise = rises_[1] <= now ? rises_[1] : rises_[0];
  return rise != kNever ? std::optional(rise) : std::nullopt;
}

// The driver's acknowledgement. That of a halt is the last before it sleeps.
void HaltWatch::on_store(const Store& store, Cycle now) {
  if (driver_code_ && store.address == counter_address(VP_HALT_CHANNEL0 + core_)) commanded_at_ = last_command(now);
}

void HaltWatch::on_trap(const Trap& trap, Cycle now) {
  if (driver_code_) return;
  in_handler_ = trap.cause == kMachineExternalInterrupt;
  interrupted_pc_ = trap.pc;
  returned_after_.reset();
  commanded_at_ = in_handler_ ? last_command(now) : std::nullopt;
}

void HaltWatch::on_trap_return(Cycle /*now*/) {
  if (std::exchange(in_handler_, false)) returned_after_ = recent_commits().count();
}

bool HaltWatch::runs_handler() const {
  // A core that was restored asleep has committed nothing.
  if (!driver_code_ || recent_commits().count() == 0) return in_handler_;
  return recent_commits().last().pc - driver_code_->address < driver_code_->size;
}

void HaltWatch::on_wait(bool waiting, Cycle now) {
  if (asleep_since_) halted_cycles_ += now - *std::exchange(asleep_since_, std::nullopt);
  const RecentInstructions& commits = recent_commits();
  const bool parked = returned_after_ == commits.count() - 1 && commits.last().pc != interrupted_pc_;
  if (!waiting || !(runs_handler() || parked)) return;
  asleep_since_ = now;
  if (commanded_at_) {
    ++halts_;
    const Cycle delay = now - *std::exchange(commanded_at_, std::nullopt);
    worst_delay_ = std::max(worst_delay_, delay);
    delays_ += delay;
  }
}

void HaltWatch::serialize(Archive& archive) {
  const bool in_handler = archive.value(in_handler_ || asleep_since_);
  if (archive.restores()) in_handler_ = in_handler;
}

}  // namespace vp
