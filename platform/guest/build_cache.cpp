#include "platform/guest/build_cache.h"

#include <unistd.h>

#include <chrono>

#include "common/cache_dir.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days kKeptFor(30);
constexpr std::string_view kEntryPrefix = "guest-";

}  // namespace

BuildCache::BuildCache() : root_(cache_dir("builds")) {}

std::optional<fs::path> BuildCache::find(const std::string& digest) const {
  const fs::path entry = root_ / (std::string(kEntryPrefix) + digest);
  std::error_code error;
  if (root_.empty() || !fs::is_directory(entry, error)) return std::nullopt;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), error);
  return entry;
}

void BuildCache::store(const std::string& digest, const fs::path& folder) const {
  if (root_.empty()) return;
  const fs::path entry = root_ / (std::string(kEntryPrefix) + digest);
  const fs::path partial = entry.string() + '.' + std::to_string(getpid());
  std::error_code error;
  fs::create_directories(root_, error);
  fs::copy(folder, partial, error);
  if (!error) fs::rename(partial, entry, error);
  fs::remove_all(partial, error);

  const auto oldest = fs::file_time_type::clock::now() - kKeptFor;
  for (const fs::directory_entry& other : fs::directory_iterator(root_, error)) {
    const bool stale = other.last_write_time(error) < oldest && !error;
    if (stale && other.path().filename().string().starts_with(kEntryPrefix)) fs::remove_all(other.path(), error);
  }
}

}  // namespace vp
