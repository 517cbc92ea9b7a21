#include "platform/instruments/profile/profile_passes.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>

#include "common/digest.h"
#include "platform/instruments/profile/scout.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

constexpr int kPassBrokeOff = 100;
constexpr const char* kPassEndingFile = "ending.txt";

/// Exits with the pass's status, and leaves the reason in its folder.
[[noreturn]] void simulate_pass(const RunPlan& plan, const std::filesystem::path& folder, const RunListener& listener) {
  try {
    Simulation simulation(plan, folder,
                          {.console = {},
                           .progress = listener.progress,
                           .interrupted = listener.interrupted,
                           .activity = listener.activity});
    const RunResult result = simulation.run();
    if (!result.diagnosis.empty()) std::ofstream(folder / kPassEndingFile) << result.diagnosis.front();
    _exit(static_cast<int>(result.status));
  } catch (const std::exception& error) {
    std::ofstream(folder / kPassEndingFile) << error.what();
  }
  _exit(kPassBrokeOff);
}

int await_pass(pid_t child, const RunListener& listener) {
  for (int status = 0;;) {
    if (listener.interrupted && listener.interrupted()) kill(child, SIGINT);
    if (waitpid(child, &status, 0) >= 0) return status;
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "waiting for a pass of the profiler");
  }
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
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a pass of the profiler");
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (getppid() != parent) _exit(kPassBrokeOff);
      simulate_pass(plan, own_folder, listener);
    }
    const int status = await_pass(child, listener);
    const std::string ending =
        fmt::format("in the profiler's pass {}: {}", index,
                    WIFEXITED(status) ? read_bytes(own_folder / kPassEndingFile) : strsignal(WTERMSIG(status)));
    if (!WIFEXITED(status) || WEXITSTATUS(status) == kPassBrokeOff) throw std::runtime_error(ending);
    if (unfinished || static_cast<RunStatus>(WEXITSTATUS(status)) == RunStatus::kFinished) continue;
    unfinished = {static_cast<RunStatus>(WEXITSTATUS(status)), ending};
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
