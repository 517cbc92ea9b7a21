#include "platform/instruments/profile/profile_watch.h"

#include <algorithm>
#include <bit>

#include "firmware/pe/profiler.h"
#include "platform/instruments/profile/functions_csv.h"
#include "platform/instruments/profile/merge_passes.h"

namespace vp {
namespace {

/// Of the PE's clock.
constexpr Cycle kArmingPatience = 50'000;

std::vector<Address> entries_in(const ProfilePlan& plan) {
  std::vector<Address> entries;
  entries.reserve(plan.functions.size());
  for (const ProfilePlan::Function& function : plan.functions) entries.push_back(function.shape.entry());
  return entries;
}

}  // namespace

ProfileWatch::ProfileWatch(Simulation& run)
    : soc_(run.soc),
      plan_(*profile_plan_of(run.plan)),
      pass_(run.plan.part<ProfilePass>()),
      folder_(run.folder),
      spool_(spool_in(pass_.index == 0 ? folder_ : pass_.run_folder)),
      tally_(plan_.core, entries_in(plan_), plan_.method == kProfileByTraps,
             [this](std::size_t function, const Call& call) { on_true_call(function, call); }),
      true_results_(plan_.functions.size()) {
  Soc::Core& core = soc_.core(plan_.core);
  core.tile.add_observer(tally_);
  core.spu.link.add_observer(tally_.core_link());
  soc_.memory_spu.link.add_observer(tally_.memory_link());
  if (plan_.method != kProfileOnPe) {
    probes_.emplace(soc_, plan_);
    return;
  }

  const unsigned pass = pass_.index;
  log_ = run.plan.firmware->find("vp_profile_log");
  std::filesystem::create_directories(spool_);
  readings_.emplace(spool_, pass, soc_.apmu.ratio());
  for (std::size_t index = 0; index < plan_.functions.size(); ++index) {
    const auto& [shape, passes] = plan_.functions[index];
    if (passes.front() == pass) true_calls_.try_emplace(index, true_calls_file(spool_, index));
    // Only within one pass does the order of hits tell a tail call's from those of other callers.
    const bool is_ambiguous =
        shape.has(FunctionShape::Point::Role::kEscape) || (shape.routines.size() > 1 && passes.size() > 1);
    if (is_ambiguous && std::ranges::count(passes, pass) != 0)
      core.tile.add_observer(tail_calls_.emplace_back(plan_, index, pass, spool_));
  }
  hold_cores(true);
}

void ProfileWatch::hold_cores(bool held) {
  arming_ = held;
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) soc_.core(core).tile.hold_start(held);
}

// The profiler has no cycle to spare for these before the cores start.
void ProfileWatch::set_upper_halves() {
  Address milestone = VP_EVU_BASE + VP_EVU_STRIDE * plan_.core + VP_EVU_MILESTONE0;
  for (const Address pc : plan_.passes[pass_.index]) {
    if (pc >> 32 != 0) soc_.poke32(milestone + sizeof(std::uint32_t), pc >> 32);
    milestone += sizeof pc;
  }
}

void ProfileWatch::on_true_call(std::size_t function, const Call& call) {
  add_call(true_results_[function].truth, call);
  if (call.has_wrapped_latency) true_results_[function].partial.insert(kWrappedLatency);
  if (const auto file = true_calls_.find(function); file != true_calls_.end()) spool_record(file->second, call);
}

std::uint32_t ProfileWatch::read_counter(unsigned index) {
  return soc_.peek32(VP_APMU_COUNTER0 + VP_COUNTER_STRIDE * index);
}

void ProfileWatch::follow_counters() {
  Events gains;
  for (unsigned event = 0; event < VP_PROFILE_EVENTS; ++event) {
    const auto member = kEventFields.at(1 + event).member;
    gains.*member = (read_counter(VP_PROFILE_EVENT_COUNTER0 + event) - followed_.*member) & VP_COUNTER_VALUE_MASK;
  }
  followed_ = followed_ + gains;
  followed_.cycles = static_cast<std::int64_t>(soc_.apmu.cycles());
  if (probes_) probes_->serve(gains);
}

void ProfileWatch::serve() {
  follow_counters();
  if (!log_) return;
  if (arming_ && soc_.peek32(log_->address + offsetof(VpProfileStatus, armed)) != 0) {
    armed_cycle_ = soc_.clock.elapsed();
    set_upper_halves();
    hold_cores(false);
  }
  drain();
}

std::optional<Ending> ProfileWatch::verdict() const {
  if (overrun_)
    return Ending{RunStatus::kHung, "the profiler overwrote its log before it could be drained; raise apmu.dspm_bytes"};
  if (!arming_ || soc_.apmu.cycles() <= kArmingPatience) return std::nullopt;
  return Ending{RunStatus::kHung, "the profiler never started; the on_start of each component before it must return"};
}

void ProfileWatch::drain() {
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
void ProfileWatch::take_closing_reading() {
  const Events gains = followed_ - readings_->counts();
  VpProfileReading entry{};
  entry.cycles = gains.cycles;
  for (unsigned event = 0; event < VP_PROFILE_EVENTS; ++event)
    entry.gains[event] = gains.*kEventFields.at(1 + event).member;
  for (unsigned milestone = 0; milestone < VP_EVU_NUM_MILESTONES; ++milestone)
    entry.hits[milestone] = read_counter(VP_PROFILE_HIT_COUNTER0 + milestone);
  readings_->close(entry, followed_);
}

void ProfileWatch::measure(RunResult& result) {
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
}

void ProfileWatch::finish(RunResult& result) {
  if (!pass_.unfinished || result.status != RunStatus::kFinished) return;
  result.status = pass_.unfinished->status;
  result.diagnosis = {pass_.unfinished->headline};
}

FunctionResults ProfileWatch::results() {
  const Cycle reading = soc_.apmu.config().errata ? VP_PROFILE_SHORTEST_CALL_WITH_ERRATA : VP_PROFILE_SHORTEST_CALL;
  const auto shortest_call = static_cast<std::int64_t>(soc_.apmu.ratio().to_soc(reading));
  FunctionResults results =
      log_ ? merge_passes(plan_, spool_, folder_ / "calls.csv", shortest_call) : probes_->results();
  std::filesystem::remove_all(spool_);
  for (std::size_t index = 0; index < plan_.functions.size(); ++index) {
    FunctionResult& result = results.at(plan_.functions[index].shape.name);
    if (probes_) {
      result.truth = true_results_[index].truth;
      result.partial.merge(true_results_[index].partial);
      note_unseen_copies(plan_, plan_.functions[index].shape, result);
    }
    result.error = result.measured.events - result.truth.events;
  }
  write_functions(plan_, results, folder_ / "functions.csv");
  return results;
}

ProfileResult ProfileWatch::summary() const {
  Cycle held = 0;
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) held = std::max(held, soc_.core(core).tile.held_cycles());
  return {plan_.core, std::max<unsigned>(plan_.passes.size(), 1) + (plan_.needs_scout ? 1 : 0), armed_cycle_, held};
}

}  // namespace vp
