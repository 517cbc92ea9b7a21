#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "platform/guest/build_inputs.h"

// Builds by their command and the state of all that they read, in $VP_CACHE_DIR or else ~/.cache/apmu-vp. Processes
// share it with no lock. It only ever saves time: if the folder cannot be used, everything is built again.

namespace vp {

/// What one command of the compiler made.
struct Build {
  std::string elf;
  std::string messages;
  /// The cache's copy of `elf`, by its absolute path. Empty if there is none.
  std::filesystem::path file{};
};

/// For the whole process. A cache that is not reused only takes builds.
void reuse_builds(bool reuse);

/// `key` is a digest of the command. None if a file has changed since, or the entry is damaged.
std::optional<Build> find_build(const std::string& key);
/// Returns where the ELF file is kept, if it is. Without `inputs`, find_build() does not give it out.
/// Also drops the entries that nobody has used for a month.
std::filesystem::path store_build(const std::string& key, const Build& build, const std::optional<BuildInputs>& inputs);

}  // namespace vp
