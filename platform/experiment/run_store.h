#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "platform/experiment/task.h"

namespace vp {

/// The entry that stays among a run's files, if those are kept.
inline constexpr const char* kEntryFile = ".vp-result";

/// A run's result in a file.
struct StoredRun {
  RunResult result{};
  std::string fidelity{};
  /// It is undamaged, and simulating the task would give it again.
  bool is_current = false;
};

/// None if there is no such file, or this version cannot read it.
std::optional<StoredRun> read_entry(const std::filesystem::path& file, const Task& task);
/// Throws std::system_error.
void write_entry(const std::filesystem::path& file, const Task& task, const RunResult& result);

/// The results of scenarios and sweeps, by the digests of their runs. Any number of processes and hosts may share the
/// folder, with no lock: an entry appears by a rename, and all who write it write the same figures.
class RunStore {
 public:
  /// With an empty path it holds nothing. Unless it `answers`, it only takes results.
  RunStore(std::filesystem::path folder, bool answers) : folder_(std::move(folder)), answers_(answers) {}

  const std::filesystem::path& folder() const { return folder_; }
  bool answers() const { return answers_; }

  /// Marked as reused. It has no files to give, so it never answers a task that wants them.
  std::optional<RunResult> find(const Task& task) const;
  /// A failure only costs time later, and is ignored.
  void put(const Task& task, const RunResult& result) const;

  /// Creates the folder. Returns why it cannot be written to, or nothing.
  std::optional<std::string> open() const;
  /// Drops entries that nobody has used for a month. It looks at most once a day.
  void prune() const;

 private:
  std::filesystem::path folder_;
  bool answers_;
};

}  // namespace vp
