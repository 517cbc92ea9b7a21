#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "common/cache_dir.h"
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

/// Names all that decides a run's result: the simulator, every key, and every program's bytes.
std::string digest_of(const RunConfig& config, const PreparedRun& prepared);

/// The entry that stays among a run's files, if those are kept.
inline constexpr const char* kEntryFile = ".vp-result";

/// A run's result in a file.
struct StoredRun {
  RunResult result{};
  std::string fidelity{};
  /// It is undamaged, and simulating the task would give it again.
  bool is_current = false;
};

std::string encode_entry(const Task& task, const RunResult& result);
/// None if this version cannot read the bytes.
std::optional<StoredRun> decode_entry(std::string_view bytes, const Task& task);

/// The results of scenarios and sweeps, in a folder of the cache, by the digests of their runs.
class RunStore {
 public:
  /// With an empty path it holds nothing. Unless it `answers`, it only takes results.
  RunStore(std::filesystem::path folder, bool answers) : folder_(std::move(folder)), answers_(answers) {}

  const std::filesystem::path& folder() const { return folder_; }
  bool answers() const { return answers_; }

  /// Marked as reused. Of a run's files it has only the guests', so it never answers a task that wants them all.
  std::optional<RunResult> find(const Task& task) const;
  /// A failure only costs time later, and is ignored.
  void put(const Task& task, const RunResult& result) const;

  /// Before put(): takes the guests' output files from the run's folder.
  void put_outputs(const Task& task, const RunResult& result, const std::filesystem::path& from) const;
  /// Of a task with a result. False if one is not in the store.
  bool copy_outputs(const Task& task, const std::filesystem::path& to) const;

  /// Creates the folder. Returns why it cannot be written to, or nothing.
  std::optional<std::string> open() const;
  void prune() const { prune_entries(folder_, "*.vp-run"); }

 private:
  std::filesystem::path entry_of(const Task& task) const { return folder_ / (task.digest + ".vp-run"); }
  std::filesystem::path output_of(const Task& task, const std::string& name) const;

  std::filesystem::path folder_;
  bool answers_;
};

}  // namespace vp
