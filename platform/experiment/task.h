#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/job_pool.h"
#include "platform/instruments/plugins/load.h"
#include "platform/report/results_json.h"
#include "platform/sim/run.h"

namespace vp {

/// The functions of run.h, or a test's own.
struct Simulator {
  std::function<decltype(vp::prepare_runs)> prepare;
  std::function<decltype(vp::simulate)> simulate;
  /// False in a build that has only the C++ models.
  bool has_rtl = true;
  std::function<decltype(vp::make_preparer)> make_preparer{};
};

/// A run of a scenario or a sweep, and what became of it.
struct Task {
  RunConfig config{};
  /// Of all that decides its result, and of the ELF files, whose lines its messages may name.
  std::string digest{};
  std::string source_digest{};
  /// Called in the run's own process, since a sweep has no room for the programs of all its runs.
  Preparer prepare{};
  /// An existing folder for its files, which has the run's name. Empty if only the result is wanted.
  std::filesystem::path folder{};

  std::optional<RunResult> result{};
  /// Why there is no result, once it has been tried.
  std::string fault{};
  bool timed_out = false;

  std::string name() const { return folder.filename(); }
  bool finished() const { return result && result->status == RunStatus::kFinished; }

  void settle(const JobOutcome& outcome) {
    if (outcome.result) result = decode_result(*outcome.result);
    fault = outcome.fault;
    timed_out = outcome.timed_out;
    if (result || timed_out) return;
    for (const std::string& plugin : plugins_of(config)) {
      const std::string suspect = "\n  the cause may be in the plug-in '" + plugin + "'";
      if (fault.find(suspect) == std::string::npos) fault += suspect;  // A Slurm job has said so already.
    }
  }
};

class Progress;

/// Settles each task, and puts the results into the store as they come. Throws Interrupted.
using Executor = std::function<void(const std::vector<Task*>&, Progress&)>;

}  // namespace vp
