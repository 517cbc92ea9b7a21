#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "common/cache_dir.h"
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

  /// Marked as reused. It has no files to give, so it never answers a task that wants them.
  std::optional<RunResult> find(const Task& task) const;
  /// A failure only costs time later, and is ignored.
  void put(const Task& task, const RunResult& result) const;

  /// Creates the folder. Returns why it cannot be written to, or nothing.
  std::optional<std::string> open() const;
  void prune() const { prune_entries(folder_, "*.vp-run"); }

 private:
  std::filesystem::path entry_of(const Task& task) const { return folder_ / (task.digest + ".vp-run"); }

  std::filesystem::path folder_;
  bool answers_;
};

}  // namespace vp
