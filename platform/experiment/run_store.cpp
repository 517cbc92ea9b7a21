#include "platform/experiment/run_store.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <fstream>
#include <random>

#include "common/digest.h"
#include "common/output_file.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEntrySuffix = ".vp-run";

std::string seal_of(const Task& task, const RunResult& result, std::string_view encoded) {
  Digest seal = Digest().add(task.digest).add(encoded);
  // A message may name a source line, and so is out of date when only a comment has changed.
  if (!result.diagnosis.empty() || !result.warnings.empty()) seal.add(task.source_digest);
  return seal.hex();
}

}  // namespace

// A line with the seal and the fidelity, and then the result.
std::optional<StoredRun> read_entry(const fs::path& file, const Task& task) try {
  if (!fs::is_regular_file(file)) return std::nullopt;
  const std::string bytes = read_bytes(file);
  const std::string heading = bytes.substr(0, bytes.find('\n'));
  const std::string_view encoded = std::string_view(bytes).substr(heading.size() + 1);
  StoredRun entry{decode_result(encoded), heading.substr(heading.find(' ') + 1)};
  entry.is_current = heading.starts_with(seal_of(task, entry.result, encoded)) && !task.config.debug.must_simulate();
  return entry;
} catch (const std::exception&) {
  return std::nullopt;
}

// There is no fsync: the seal tells an entry that a power cut has torn.
void write_entry(const fs::path& file, const Task& task, const RunResult& result) {
  const std::string encoded = encode_result(result);
  OutputFile output(file);
  output.write(fmt::format("{} {}\n{}", seal_of(task, result, encoded), fidelity_of(task.config), encoded));
  output.close();
}

std::optional<RunResult> RunStore::find(const Task& task) const {
  if (!answers_ || folder_.empty() || !task.folder.empty()) return std::nullopt;
  const fs::path file = folder_ / (task.digest + kEntrySuffix);
  std::optional<StoredRun> entry = read_entry(file, task);
  if (!entry || !entry->is_current) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
  entry->result.reused = true;
  return std::move(entry->result);
}

void RunStore::put(const Task& task, const RunResult& result) const {
  if (folder_.empty()) return;
  // Process numbers repeat between hosts.
  const fs::path partial = folder_ / fmt::format("{}.{:08x}{}", task.digest, std::random_device()(), kEntrySuffix);
  try {
    write_entry(partial, task, result);
    fs::rename(partial, folder_ / (task.digest + kEntrySuffix));
  } catch (const std::system_error&) {
    std::error_code ignored;
    fs::remove(partial, ignored);
  }
}

std::optional<std::string> RunStore::open() const {
  if (folder_.empty()) return "neither VP_CACHE_DIR nor HOME is set";
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) return error.message();
  if (access(folder_.c_str(), W_OK | X_OK) != 0) return std::strerror(errno);
  return std::nullopt;
}

void RunStore::prune() const {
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

}  // namespace vp
