#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "platform/sim/simulation.h"

namespace vp::host {

/// For all files together, and once more for the console.
inline constexpr std::uint64_t kMostOutputBytes = 64 << 20;
inline constexpr std::size_t kMostOutputFiles = 256;

/// All that a run's guests write. Files stay in memory until the run ends, so no call touches the host's file system.
/// Names have no folder. A refusal throws CallError, and the first few also warn.
class Outputs {
 public:
  using File = std::shared_ptr<std::string>;

  explicit Outputs(Simulation& run) : run_(run) {}

  /// Null if there is none.
  File find(const std::string& name) const;
  File create(const std::string& name);
  /// Before a file is changed through `path`. Refuses if the file of that name is another folder's.
  void claim(const std::string& name, const std::string& path);
  void remove(const std::string& name);
  void rename(const std::string& from, const std::string& to, const std::string& new_path);
  void resize(std::string& file, std::uint64_t size);
  /// Before print().
  void make_room_on_console(std::uint64_t count);
  void print(std::string_view text) { run_.print_for_guest(text); }

  /// The names of those that a guest has open.
  std::vector<std::string> open_files() const;
  /// Writes the files into the run's folder, and their names into its result.
  void save(RunResult& result) const;
  void serialize(Archive& archive);
  /// None if it has been removed.
  std::optional<std::string> name_of(const File& file) const;

 private:
  void check_name(const std::string& name);
  [[noreturn]] void refuse(int error, const std::string& warning);

  Simulation& run_;
  /// With those of files that are removed and still open.
  std::uint64_t file_bytes_ = 0;
  std::uint64_t console_bytes_ = 0;
  std::map<std::string, File> files_;
  /// By which each was made.
  std::map<std::string, std::filesystem::path> paths_;
  std::set<std::string> warnings_;
};

}  // namespace vp::host
