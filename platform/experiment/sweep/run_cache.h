#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "platform/experiment/sweep/task.h"

namespace vp::sweep {

/// Results by the digest of their runs, a file each. Any number of processes and hosts may share the folder, with no
/// lock: an entry appears by a rename, and all who write it write the same figures.
class RunCache {
 public:
  /// With an empty path it holds nothing. Unless it `answers`, it only takes results.
  RunCache(std::filesystem::path folder, bool answers) : folder_(std::move(folder)), answers_(answers) {}

  const std::filesystem::path& folder() const { return folder_; }
  bool answers() const { return answers_; }

  /// The encoded result; none if the entry is absent or damaged.
  std::optional<std::string> find(const Task& task) const;
  /// A failure only costs time later, and is ignored.
  void store(const Task& task, std::string_view result) const;

  /// Creates the folder. Returns why it cannot be written to, or nothing.
  std::optional<std::string> open() const;
  /// Drops entries that nobody has used for a month. It looks at most once a day.
  void prune() const;

 private:
  std::filesystem::path entry_of(const Task& task) const;

  std::filesystem::path folder_;
  bool answers_;
};

}  // namespace vp::sweep
