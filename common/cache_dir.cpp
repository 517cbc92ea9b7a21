#include "common/cache_dir.h"

#include <fnmatch.h>

#include <chrono>
#include <cstdlib>
#include <utility>

#include "common/digest.h"
#include "common/whole_file.h"

namespace vp {

namespace fs = std::filesystem;

fs::path cache_dir(const char* part) {
  for (const auto& [variable, below] :
       {std::pair("VP_CACHE_DIR", ""), {"XDG_CACHE_HOME", "apmu-vp"}, {"HOME", ".cache/apmu-vp"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::path(value) / below / part;
  }
  return {};
}

std::string use_entry(const fs::path& entry) {
  std::error_code ignored;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
  return fs::is_regular_file(entry, ignored) ? read_bytes(entry) : "";
}

bool put_entry(const fs::path& entry, std::string_view bytes) try {
  write_whole_file(entry, bytes);
  return true;
} catch (const InputError&) {
  return false;
}

void prune_entries(const fs::path& folder, const char* pattern) {
  constexpr std::chrono::days kKeptFor(30);
  const fs::path stamp = folder / ".vp-pruned";
  const auto now = fs::file_time_type::clock::now();
  std::error_code error;
  if (folder.empty() || fs::last_write_time(stamp, error) > now - std::chrono::days(1) || !put_entry(stamp, "")) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    // A writer that was killed leaves a partial file.
    const bool is_ours = fnmatch(pattern, name.c_str(), 0) == 0 || fnmatch(".vp-*.partial", name.c_str(), 0) == 0;
    if (is_ours && entry.last_write_time(error) < now - kKeptFor && !error) fs::remove_all(entry.path(), error);
  }
}

}  // namespace vp
