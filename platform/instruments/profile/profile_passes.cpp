#include "platform/instruments/profile/profile_passes.h"

#include <fmt/core.h>

#include "common/job_pool.h"
#include "platform/instruments/profile/spool.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

// The code does not show where a call returns to if it leaves through a pointer, nor whether a function runs at its run
// address or at its load address. A scout, which is a pass without milestones, finds out.
constexpr unsigned kScoutPass = 1;

/// Each function is followed by itself at its load address.
ProfilePlan plan_scout(const ProfilePlan& plan, const Image& program) {
  ProfilePlan scout{plan.core, plan.method};
  scout.passes.resize(kScoutPass + 1);
  for (const ProfilePlan::Function& function : plan.functions) {
    scout.functions.insert(scout.functions.end(), 2, {function.shape, {kScoutPass}});
    for (FunctionShape::Point& point : scout.functions.back().shape.points) point.pc = program.loaded_pc(point.pc);
  }
  return scout;
}

/// From what that pass has left in `spool`.
ProfilePlan plan_after_scout(const ProfilePlan& scout, const std::filesystem::path& spool) {
  using Role = FunctionShape::Point::Role;
  const auto was_called = [&spool](std::size_t index) {
    return std::filesystem::file_size(true_calls_file(spool, index)) != 0;
  };
  ProfilePlan plan{.core = scout.core, .method = scout.method, .needs_scout = true};
  for (std::size_t linked = 0; linked < scout.functions.size(); linked += 2) {
    const std::size_t loaded = linked + 1;
    const std::size_t chosen = was_called(linked) || !was_called(loaded) ? linked : loaded;
    FunctionShape shape = scout.functions[chosen].shape;
    shape.has_second_address = was_called(loaded) && shape.entry() != scout.functions[loaded].shape.entry();
    std::erase_if(shape.points, [](const FunctionShape::Point& point) { return point.role == Role::kLanding; });
    for (const Address pc : read_landings(spool, kScoutPass, chosen)) shape.points.push_back({pc, Role::kLanding});
    plan.functions.push_back({std::move(shape)});
  }
  plan.allot_milestones();
  return plan;
}

/// Simulates a pass in a child process. Throws if that breaks off, as after Ctrl-C with the pass's state.
Ending simulate_pass(const RunPlan& plan, const std::filesystem::path& folder, const RunListener& listener) {
  struct Observer final : JobObserver {
    void ended(std::size_t /*job*/, const JobOutcome& last) override { outcome = last; }
    void interrupted(std::size_t /*job*/, std::string_view state) override { outcome.fault = state; }
    JobOutcome outcome{.fault = "interrupted"};
  } pass;
  const Job job = [&](const JobChannel& channel) {
    const RunListener quiet{.console = {},
                            .progress = listener.progress,
                            .interrupted = listener.interrupted ? listener.interrupted : channel.interrupted,
                            .activity = listener.activity};
    const RunResult result = Simulation(plan, folder, quiet).run();
    return static_cast<char>(result.status) + (result.diagnosis.empty() ? "" : result.diagnosis.front());
  };
  const std::string place = fmt::format("in the profiler's pass {}: ", plan.part<ProfilePass>().index);
  try {
    run_jobs({job}, 1, pass, StopSignals());
  } catch (const Interrupted&) {
    throw std::runtime_error(place + pass.outcome.fault);
  }
  const std::optional<std::string>& ending = pass.outcome.result;
  if (!ending) throw std::runtime_error(place + pass.outcome.fault);
  return {static_cast<RunStatus>(ending->front()), place + ending->substr(1)};
}

void choose_pass(RunPlan& plan, const ProfilePass& pass) {
  plan.part<ProfilePass>() = pass;
  if (plan.config.part<ProfileConfig>().on_pe()) profile_plan_of(plan)->set_milestones(*plan.firmware, pass.index);
}

/// Returns the ending of the first that did not finish.
std::optional<Ending> simulate_later_passes(RunPlan plan, const std::filesystem::path& folder,
                                            const RunListener& listener) {
  plan.config.debug = {};
  std::optional<Ending> unfinished;
  for (unsigned index = 1; index < profile_plan_of(plan)->passes.size(); ++index) {
    choose_pass(plan, {index, folder});
    const std::filesystem::path own_folder = spool_in(folder) / std::to_string(index);
    std::filesystem::create_directories(own_folder);
    const Ending ending = simulate_pass(plan, own_folder, listener);
    if (!unfinished && ending.status != RunStatus::kFinished) unfinished = ending;
  }
  return unfinished;
}

}  // namespace

void simulate_other_passes(RunPlan& plan, const std::filesystem::path& folder, const RunListener& listener) {
  auto& profile = plan.part<std::optional<ProfilePlan>>();
  if (!profile) return;
  if (profile->needs_scout) {
    profile = plan_scout(*profile, plan.images[plan.programs[profile->core]]);
    simulate_later_passes(plan, folder, listener);  // If it does not finish, nor will the others.
    profile = plan_after_scout(*profile, spool_in(folder));
    std::filesystem::remove_all(spool_in(folder));
  }
  choose_pass(plan, {.unfinished = simulate_later_passes(plan, folder, listener)});
}

}  // namespace vp
