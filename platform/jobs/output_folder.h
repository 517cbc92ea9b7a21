#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "common/file_descriptor.h"

namespace vp {

inline constexpr std::string_view kResultsFile = "results.json";
inline constexpr std::string_view kReportFile = "report.html";

/// The folder of --out. Runs write into a hidden staging folder inside it, and nothing else changes before publish().
class OutputFolder {
 public:
  /// Throws InputError if the results of these runs, or `more_files` beside them, could not be put there.
  OutputFolder(std::filesystem::path path, const std::vector<std::string>& runs,
               std::vector<std::string_view> more_files = {});
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  /// Holds the staging folders of all runs.
  const std::filesystem::path& staging() const { return staging_; }
  /// Where a run writes its files. It exists.
  std::filesystem::path staging_folder(const std::string& run) const { return staging_ / run; }
  /// Writes a file, by its path from staging(). publish() needs results.json, the report and `more_files`.
  /// Throws std::system_error.
  void stage(const std::filesystem::path& file, std::string_view text) const;

  std::filesystem::path published_folder(const std::string& run) const { return path_ / run; }
  bool has_published(const std::string& run) const;
  /// Stages the files that vp last published for a run. False, with nothing staged, if one is missing or was changed.
  bool stage_again(const std::string& run) const;

  /// Moves the files of `runs` into place, and then those beside them, results.json last, while other invocations wait.
  /// Of the files in these runs' folders, it deletes those that vp wrote earlier, that nobody has changed, and that
  /// were not written again. Throws std::system_error.
  void publish(const std::vector<std::string>& runs);

 private:
  void create_staging(const std::vector<std::string>& runs);
  void seal(const std::string& run) const;
  void remove_staging() const;

  std::filesystem::path path_;
  std::vector<std::string_view> files_;
  std::filesystem::path staging_;
  /// Held for as long as the staging folder is in use, which tells it from one that a killed vp left behind.
  FileDescriptor staging_lock_;
};

}  // namespace vp
