#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace vp {

/// Compiled guest programs by the digest of all that went into them, in $VP_CACHE_DIR or else ~/.cache/apmu-vp.
/// It only ever saves time: if the folder cannot be used, everything is built again.
class BuildCache {
 public:
  BuildCache();

  /// The folder that was stored under this digest.
  std::optional<std::filesystem::path> find(const std::string& digest) const;
  /// Keeps a copy of `folder`, whole or not at all, and drops entries that nobody has used for a month.
  void store(const std::string& digest, const std::filesystem::path& folder) const;

 private:
  /// Empty if there is no place for it.
  std::filesystem::path root_;
};

}  // namespace vp
