#include "platform/experiment/sweep/run_cache.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <fstream>
#include <random>

#include "common/digest.h"
#include "platform/report/results_json.h"

namespace vp::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEntrySuffix = ".vp-run";

// A message may name a source line, and so is out of date when only a comment has changed.
std::string heading_of(const Task& task, std::string_view result, bool has_messages) {
  Digest check = Digest().add(task.digest).add(result);
  if (has_messages) check.add(task.source_digest);
  return fmt::format("format 1 {}\n", check.hex());
}

}  // namespace

fs::path RunCache::entry_of(const Task& task) const { return folder_ / (task.digest + std::string(kEntrySuffix)); }

std::optional<std::string> RunCache::find(const Task& task) const {
  std::error_code ignored;
  if (!answers_ || folder_.empty() || !fs::is_regular_file(entry_of(task), ignored)) return std::nullopt;
  const std::string bytes = read_bytes(entry_of(task));
  std::string result = bytes.substr(bytes.find('\n') + 1);
  if (!bytes.starts_with(heading_of(task, result, false)) && !bytes.starts_with(heading_of(task, result, true))) {
    return std::nullopt;
  }
  fs::last_write_time(entry_of(task), fs::file_time_type::clock::now(), ignored);
  return result;
}

// There is no fsync: the heading tells an entry that a power cut has torn.
void RunCache::store(const Task& task, std::string_view result) const {
  if (folder_.empty()) return;
  const RunResult decoded = decode_result(result);
  // Process numbers repeat between hosts.
  const fs::path partial = folder_ / fmt::format("{}.{:08x}{}", task.digest, std::random_device()(), kEntrySuffix);
  std::ofstream file(partial, std::ios::binary);
  file << heading_of(task, result, !decoded.diagnosis.empty() || !decoded.warnings.empty()) << result;
  file.close();
  std::error_code ignored;
  if (file) fs::rename(partial, entry_of(task), ignored);
  fs::remove(partial, ignored);
}

std::optional<std::string> RunCache::open() const {
  if (folder_.empty()) return "neither VP_CACHE_DIR nor HOME is set";
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) return error.message();
  if (access(folder_.c_str(), W_OK | X_OK) != 0) return std::strerror(errno);
  return std::nullopt;
}

void RunCache::prune() const {
  constexpr std::chrono::days kKeptFor(30);
  if (folder_.empty()) return;
  const fs::path stamp = folder_ / ".vp-pruned";
  const auto now = fs::file_time_type::clock::now();
  std::error_code error;
  if (fs::last_write_time(stamp, error) > now - std::chrono::days(1) || !(std::ofstream(stamp) << '\n')) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    const bool is_stale = entry.last_write_time(error) < now - kKeptFor && !error;
    if (is_stale && entry.path().extension() == kEntrySuffix) fs::remove(entry.path(), error);
  }
}

}  // namespace vp::sweep
