#include "platform/experiment/scenario/scenario_saver.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <deque>
#include <iterator>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "common/input_error.h"
#include "common/scratch_folder.h"
#include "common/text.h"
#include "platform/experiment/executor.h"
#include "platform/experiment/scenario/refusal.h"
#include "platform/experiment/scenario/scenario_progress.h"
#include "platform/instruments/snapshot/save.h"
#include "platform/instruments/snapshot/snapshot_file.h"

namespace vp {
namespace {

// In a run's scratch folder. No guest can write a name with a dot in front.
constexpr const char* kStateFile = ".state";

/// Before the long wait.
void check_can_be_written(const std::filesystem::path& file) {
  const auto refuse = [&file](const std::string& cause) {
    throw InputError("cannot write the snapshot: " + cause, {.where = file, .hint = "give --save another file's name"});
  };
  std::error_code ignored;
  if (!file.has_filename() || std::filesystem::is_directory(file, ignored)) refuse("this is a folder");
  if (std::filesystem::is_regular_file(file, ignored) && !snapshot::may_be_replaced(file))
    refuse("the file exists, and is no snapshot");
  std::filesystem::path place = std::filesystem::absolute(file);
  while (!std::filesystem::exists(place, ignored) && place.has_relative_path()) place = place.parent_path();
  if (place != std::filesystem::absolute(file) && !std::filesystem::is_directory(place, ignored))
    refuse(in_quotes(place.string()) + " is no folder");
  if (access(place.c_str(), W_OK) != 0) refuse(std::strerror(errno));
}

Simulator saving_simulator(Simulator simulator, const std::string& point) {
  simulator.simulate = [point](const PreparedRun& run, const std::filesystem::path& folder, const RunListener& to) {
    try {
      return snapshot::simulate_and_save(run, snapshot::find_save_point(*run.plan, point), folder / kStateFile, folder,
                                         to);
    } catch (const InputError& refusal) {
      leave_refusal(folder, refusal);
      throw;
    }
  };
  return simulator;
}

void throw_refusal(const Task& task, const std::filesystem::path& file) {
  const std::optional<InputError> refusal = find_refusal(task.folder);
  if (!refusal) return;
  throw InputError(fmt::format("the run '{}' was not saved: {}", task.name(), refusal->what()),
                   {.where = file, .hint = refusal->details().hint});
}

RunStatus report_unsaved(const std::deque<Task>& tasks, std::ostream& err) {
  RunStatus worst = RunStatus::kFinished;
  for (const Task& task : tasks) {
    if (task.finished()) continue;
    err << fmt::format("vp: run '{}' was not saved: {}\n", task.name(),
                       task.result ? fmt::to_string(fmt::join(task.result->diagnosis, "\n  ")) : task.fault);
    worst = std::max(worst, task.result ? task.result->status : RunStatus::kHung);
  }
  return worst;
}

}  // namespace

RunStatus save_scenario(const ScenarioRequest& request, const std::string& point, const std::filesystem::path& file,
                        const Simulator& simulator, const Terminal& terminal) {
  check_can_be_written(file);
  const std::vector<ResolvedRun>& runs = request.experiment.runs;
  const std::vector<PreparedRun> prepared = prepare_experiment(request.experiment, runs, simulator, terminal);
  const StopSignals signals;
  const ScratchFolder scratch;
  std::vector<snapshot::Identity> identities;
  std::deque<Task> tasks;
  std::vector<Task*> waiting;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const PreparedRun& built = prepared[index];
    snapshot::check_can_be_saved(*built.plan);
    snapshot::find_save_point(*built.plan, point);
    snapshot::Identity identity = snapshot::identity_of(*built.plan);
    if (std::ranges::count(identities, identity) != 0) continue;
    identities.push_back(std::move(identity));
    waiting.push_back(
        &tasks.emplace_back(Task{runs[index].config, digest_of(runs[index].config, built), built.source_digest,
                                 [&built](const RunConfig&) { return built; }, scratch.path() / runs[index].name}));
  }
  {
    ScenarioProgress progress(terminal, tasks.size(), tasks.size() > 1);
    const Simulator saver = saving_simulator(simulator, point);
    const RunStore no_store({}, false);
    local_executor(saver, no_store, {request.jobs}, signals)(waiting, progress);
  }
  for (const Task& task : tasks) throw_refusal(task, file);
  if (const RunStatus status = report_unsaved(tasks, terminal.err); status != RunStatus::kFinished) return status;

  std::vector<snapshot::SavedState> states;
  for (const Task& task : tasks)
    std::ranges::move(snapshot::read_snapshot(task.folder / kStateFile), std::back_inserter(states));
  signals.check();
  snapshot::write_snapshot(file, std::move(states));
  for (const Task& task : tasks) {
    terminal.err << fmt::format("Saved '{}' at cycle {} in {}\n", task.name(), with_commas(task.result->cycles),
                                file.string());
  }
  return RunStatus::kFinished;
}

}  // namespace vp
