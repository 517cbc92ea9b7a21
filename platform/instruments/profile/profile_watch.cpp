#include <algorithm>
#include <bit>
#include <list>
#include <map>
#include <optional>

#include "firmware/pe/profiler.h"
#include "platform/counters/counter_spec.h"
#include "platform/guest/symbols.h"
#include "platform/instruments/profile/merge_passes.h"
#include "platform/instruments/profile/probes.h"
#include "platform/instruments/profile/process.h"
#include "platform/instruments/profile/profile_passes.h"
#include "platform/instruments/profile/profile_plan.h"
#include "platform/instruments/profile/spool.h"
#include "platform/instruments/profile/tail_call_watch.h"
#include "platform/instruments/profile/true_tally.h"
#include "platform/instruments/profile/uprobes.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

/// Of the PE's clock.
constexpr Cycle kArmingPatience = 50'000;

class ProfileWatch final : public Instrument {
 public:
  explicit ProfileWatch(Simulation& run) : run_(run) {
    Soc::Core& core = soc_.core(plan_.core);
    if (run.plan.config.boots_linux()) {
      thread_.emplace(run, plan_, tally_);
    } else {
      core.tile.add_observer(tally_);
    }
    core.spu.link.add_observer(tally_.core_link());
    soc_.memory_spu.link.add_observer(tally_.memory_link());
    if (plan_.method != kProfileOnPe) {
      if (!thread_) probes_.emplace(soc_, plan_);
      return;
    }

    const unsigned pass = pass_.index;
    log_ = run.plan.firmware->find(symbols::kReadingLog);
    std::filesystem::create_directories(spool_);
    readings_.emplace(spool_, pass, soc_.apmu.ratio(), thread_.has_value());
    for (std::size_t index = 0; index < plan_.functions.size(); ++index) {
      const auto& [shape, passes] = plan_.functions[index];
      if (passes.front() == pass) true_calls_.try_emplace(index, true_calls_file(spool_, index));
      // Only within one pass does the order of hits tell a tail call's from those of other callers.
      const bool is_ambiguous =
          shape.has(FunctionShape::Point::Role::kEscape) || (shape.routines.size() > 1 && passes.size() > 1);
      if (!is_ambiguous || std::ranges::count(passes, pass) == 0) continue;
      TailCallWatch& watch = tail_calls_.emplace_back(plan_, index, pass, spool_);
      if (thread_) {
        thread_->add_observer(watch);
      } else {
        core.tile.add_observer(watch);
      }
    }
    hold_cores(true);
  }

  void start() override {
    tally_.start_with(run_.registers(plan_.core));
    for (TailCallWatch& watch : tail_calls_) watch.start_with(run_.registers(plan_.core));
  }

  /// Until the profiler is armed no core starts, and each cycle is looked at. Linux has time to spare.
  Cycle due() const override { return arming_ && !thread_ ? soc_.clock.elapsed() + 1 : kNever; }

  void serve() override {
    follow_counters();
    if (!log_) return;
    const bool looks = arming_ && (!thread_ || run_.at_regular_stop());
    if (looks && soc_.peek32(log_->address + offsetof(VpProfileStatus, armed)) != 0) {
      armed_cycle_ = soc_.clock.elapsed();
      set_upper_halves();
      hold_cores(false);
    }
    drain();
  }

  std::optional<Ending> verdict() const override {
    if (overrun_)
      return Ending{RunStatus::kHung,
                    "the profiler overwrote its log before it could be drained; raise apmu.dspm_bytes"};
    const bool is_late = thread_ ? thread_->has_started() : soc_.apmu.cycles() > kArmingPatience;
    if (!arming_ || !is_late) return std::nullopt;
    return Ending{RunStatus::kHung, "the profiler never started; the on_start of each component before it must return"};
  }

  void measure(RunResult& result) override {
    tally_.finish(soc_.clock.elapsed());
    for (auto& [function, file] : true_calls_) file.close();
    for (TailCallWatch& watch : tail_calls_) watch.close();
    follow_counters();
    if (log_) {
      drain();
      take_closing_reading();
    }
    if (pass_.index != 0) return;
    const FunctionResults functions = results();
    result.stats.set("profile", summary());
    result.stats.set("functions", functions);
    std::ranges::move(profile_warnings(functions), std::back_inserter(result.warnings));
    if (thread_ && thread_->has_called_exec())
      result.warnings.emplace_back("the profile ends where the process called exec");
  }

  void finish(RunResult& result) override {
    if (!pass_.unfinished || result.status != RunStatus::kFinished) return;
    result.status = pass_.unfinished->status;
    result.diagnosis = {pass_.unfinished->headline};
  }

 private:
  /// Once all passes are closed. Writes functions.csv and calls.csv.
  FunctionResults results() {
    const Cycle reading = soc_.apmu.config().errata ? VP_PROFILE_SHORTEST_CALL_WITH_ERRATA : VP_PROFILE_SHORTEST_CALL;
    const auto shortest_call = static_cast<std::int64_t>(soc_.apmu.ratio().to_soc(reading));
    std::vector<PartialCauses> known(plan_.functions.size());
    for (std::size_t index = 0; index < known.size(); ++index) {
      if (thread_ && thread_->has_run_elsewhere(index)) known[index] = {kOtherTasks};
    }
    FunctionResults results = log_      ? merge_passes(plan_, spool_, run_.folder / "calls.csv", shortest_call, known)
                              : probes_ ? probes_->results()
                                        : uprobe_results(soc_, run_.plan.config, plan_);
    std::filesystem::remove_all(spool_);
    for (std::size_t index = 0; index < plan_.functions.size(); ++index) {
      FunctionResult& result = results.at(plan_.functions[index].shape.name);
      if (!log_) {
        result.partial.merge(known[index]);
        result.truth = true_results_[index].truth;
        result.partial.merge(true_results_[index].partial);
        // Uprobes outlast an exec of the same file.
        if (thread_ && thread_->has_called_exec() && result.measured.calls != result.truth.calls)
          result.partial.insert(kOtherTasks);
        note_unseen_copies(plan_, plan_.functions[index].shape, result);
      }
      result.error = result.measured.events - result.truth.events;
    }
    write_functions(plan_, results, run_.folder / "functions.csv");
    return results;
  }

  ProfileResult summary() const {
    Cycle held = 0;
    for (unsigned core = 0; core < soc_.cores(); ++core) held = std::max(held, soc_.core(core).tile.held_cycles());
    return {plan_.core, std::max<unsigned>(plan_.passes.size(), 1) + (plan_.needs_scout ? 1 : 0), armed_cycle_, held};
  }

  void hold_cores(bool held) {
    arming_ = held;
    if (thread_) return;
    for (unsigned core = 0; core < soc_.cores(); ++core) soc_.core(core).tile.hold_start(held);
  }

  // The profiler has no cycle to spare for these before the cores start.
  void set_upper_halves() {
    Address milestone = VP_EVU_BASE + VP_EVU_STRIDE * plan_.core + VP_EVU_MILESTONE0;
    for (const Address pc : plan_.passes[pass_.index]) {
      if (pc >> 32 != 0) soc_.poke32(milestone + sizeof(std::uint32_t), pc >> 32);
      milestone += sizeof pc;
    }
  }

  void follow_counters() {
    Events gains;
    for (unsigned event = 0; event < VP_PROFILE_EVENTS; ++event) {
      const auto member = kEventFields.at(1 + event).member;
      gains.*member =
          (soc_.peek32(counter_address(VP_PROFILE_EVENT_COUNTER0 + event)) - followed_.*member) & VP_COUNTER_VALUE_MASK;
    }
    followed_ = followed_ + gains;
    followed_.cycles = static_cast<std::int64_t>(soc_.apmu.cycles());
    if (probes_) probes_->serve(gains);
  }

  void drain() {
    const auto capacity = static_cast<std::uint32_t>((log_->size - sizeof(VpProfileStatus)) / sizeof(VpProfileReading));
    const std::uint32_t written = soc_.peek32(log_->address + offsetof(VpProfileStatus, readings));
    overrun_ |= written - drained_ >= capacity;
    for (; !overrun_ && drained_ != written; ++drained_) {
      std::array<std::uint8_t, sizeof(VpProfileReading)> bytes{};
      soc_.transfer(kRead, log_->address + sizeof(VpProfileStatus) + drained_ % capacity * bytes.size(), bytes);
      readings_->add(std::bit_cast<VpProfileReading>(bytes), followed_);
    }
  }

  // No milestone marks the end of the run, so this one reading is taken from outside, as a sample is.
  void take_closing_reading() {
    const Events gains = followed_ - readings_->counts();
    VpProfileReading entry{};
    entry.cycles = gains.cycles;
    for (unsigned event = 0; event < VP_PROFILE_EVENTS; ++event)
      entry.gains[event] = gains.*kEventFields.at(1 + event).member;
    for (unsigned milestone = 0; milestone < VP_EVU_NUM_MILESTONES; ++milestone)
      entry.hits[milestone] = soc_.peek32(counter_address(VP_PROFILE_HIT_COUNTER0 + milestone));
    readings_->close(entry, followed_);
  }

  void on_true_call(std::size_t function, const Call& call) {
    add_call(true_results_[function].truth, call);
    if (call.has_wrapped_latency && probes_) true_results_[function].partial.insert(kWrappedLatency);
    if (call.switches != 0) true_results_[function].partial.insert(kSwitchedOut);
    if (const auto file = true_calls_.find(function); file != true_calls_.end()) spool_record(file->second, call);
  }

  Simulation& run_;
  Soc& soc_ = run_.soc;
  const ProfilePlan& plan_ = *profile_plan_of(run_.plan);
  const ProfilePass& pass_ = run_.plan.part<ProfilePass>();
  /// All passes share it.
  std::filesystem::path spool_ = spool_in(pass_.index == 0 ? run_.folder : pass_.run_folder);
  TrueTally tally_{plan_, [this](std::size_t function, const Call& call) { on_true_call(function, call); }};
  /// By function. Only the truth is filled in, and what it tells of the probes' figures.
  std::vector<FunctionResult> true_results_ = std::vector<FunctionResult>(plan_.functions.size());
  /// By function, for those that this pass leads.
  std::map<std::size_t, OutputFile> true_calls_;
  std::list<TailCallWatch> tail_calls_;
  /// Under Linux.
  std::optional<ProfiledThread> thread_;

  /// The PE's cycles and the profiler's counters at the last stop. Stops are too close for a counter to make a lap.
  Events followed_;
  std::optional<ProbeWatch> probes_;
  std::optional<Image::Symbol> log_;
  std::optional<ReadingSpool> readings_;
  bool arming_ = false;
  bool overrun_ = false;
  Cycle armed_cycle_ = 0;
  std::uint32_t drained_ = 0;
};

}  // namespace

std::unique_ptr<Instrument> watch_pass(Simulation& run) {
  return profile_plan_of(run.plan) ? attach<ProfileWatch>(run) : nullptr;
}

}  // namespace vp
