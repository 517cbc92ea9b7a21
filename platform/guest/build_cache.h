#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "platform/guest/build_inputs.h"

namespace vp {

/// What one command of the compiler made.
struct Build {
  std::string elf;
  std::string messages;
  /// The cache's copy of `elf`, by its absolute path. Empty if there is none.
  std::filesystem::path file{};
};

/// Builds by their command and the state of all that they read, in $VP_CACHE_DIR or else ~/.cache/apmu-vp. Processes
/// share it with no lock. It only ever saves time: if the folder cannot be used, everything is built again.
class BuildCache {
 public:
  BuildCache();

  /// For the whole process. A cache that does not answer only takes builds.
  static void set_answers(bool answers);

  /// `key` is a digest of the command. None if a file has changed since, or the entry is damaged.
  std::optional<Build> find(const std::string& key) const;
  /// Returns where the ELF file is kept, if it is. Without `inputs`, find() does not give it out.
  /// Also drops the entries that nobody has used for a month.
  std::filesystem::path store(const std::string& key, const Build& build, const std::optional<BuildInputs>& inputs);

 private:
  std::filesystem::path entry(const std::string& digest, const char* kind) const;

  /// Empty if there is no place for it.
  std::filesystem::path root_;
};

}  // namespace vp
