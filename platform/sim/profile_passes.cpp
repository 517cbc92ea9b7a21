#include "platform/sim/profile_passes.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "common/digest.h"
#include "platform/instruments/profile/scout.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

constexpr int kPassBrokeOff = 100;
constexpr const char* kPassEndingFile = "ending.txt";

/// Exits with the pass's status, and leaves the reason in its folder.
[[noreturn]] void simulate_pass(const RunPlan& plan, const std::filesystem::path& folder, const ProfilePass& pass,
                                const RunListener& listener) {
  try {
    Simulation simulation(plan, folder,
                          {.console = {},
                           .progress = listener.progress,
                           .interrupted = listener.interrupted,
                           .activity = listener.activity},
                          pass);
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

}  // namespace

std::shared_ptr<const RunPlan> scout_profile(std::shared_ptr<const RunPlan> plan, const std::filesystem::path& folder,
                                             const RunListener& listener) {
  if (!plan->profile || !plan->profile->needs_scout) return plan;
  const auto scouted = std::make_shared<RunPlan>(*plan);
  scouted->profile = plan_scout(*plan->profile, plan->images[plan->programs[plan->profile->core]]);
  simulate_other_passes(*scouted, folder, listener);  // If it does not finish, nor will the others.
  scouted->profile = plan_after_scout(*scouted->profile, spool_in(folder));
  std::filesystem::remove_all(spool_in(folder));
  return scouted;
}

std::optional<RunResult> simulate_other_passes(const RunPlan& plan, const std::filesystem::path& folder,
                                               const RunListener& listener) {
  std::optional<RunResult> unfinished;
  for (unsigned index = 1; plan.profile && index < plan.profile->passes.size(); ++index) {
    const std::filesystem::path own_folder = spool_in(folder) / std::to_string(index);
    std::filesystem::create_directories(own_folder);
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a pass of the profiler");
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (getppid() != parent) _exit(kPassBrokeOff);
      simulate_pass(plan, own_folder, {index, folder}, listener);
    }
    const int status = await_pass(child, listener);
    const std::string ending =
        fmt::format("in the profiler's pass {}: {}", index,
                    WIFEXITED(status) ? read_bytes(own_folder / kPassEndingFile) : strsignal(WTERMSIG(status)));
    if (!WIFEXITED(status) || WEXITSTATUS(status) == kPassBrokeOff) throw std::runtime_error(ending);
    if (unfinished || static_cast<RunStatus>(WEXITSTATUS(status)) == RunStatus::kFinished) continue;
    unfinished.emplace().status = static_cast<RunStatus>(WEXITSTATUS(status));
    unfinished->diagnosis = {ending};
  }
  return unfinished;
}

}  // namespace vp
