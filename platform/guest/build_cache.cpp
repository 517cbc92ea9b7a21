#include "platform/guest/build_cache.h"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "common/cache_dir.h"
#include "common/digest.h"
#include "common/text.h"
#include "common/whole_file.h"

// A build has three entries. Its key names the list of its inputs; the key with their state names a record, which holds
// the ELF file's digest and the messages; and that digest names the file. So a list that is out of date leads nowhere.

namespace vp {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days kKeptFor(30);
constexpr std::string_view kEntryPrefix = "guest-";

bool builds_are_reused = true;

std::string use_entry(const fs::path& entry) {
  std::error_code ignored;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
  return read_bytes(entry);
}

bool put_entry(const fs::path& entry, std::string_view bytes) {
  try {
    write_whole_file(entry, bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

BuildCache::BuildCache() : root_(cache_dir("builds")) {}

void BuildCache::set_answers(bool answers) { builds_are_reused = answers; }

fs::path BuildCache::entry(const std::string& digest, const char* kind) const {
  return fs::absolute(root_ / fmt::format("{}{}.{}", kEntryPrefix, digest, kind));
}

std::optional<Build> BuildCache::find(const std::string& key) const {
  if (root_.empty() || !builds_are_reused) return std::nullopt;
  const std::string list = use_entry(entry(key, "inputs"));
  std::set<std::string> files;
  for (const std::string_view file : split(list, '\n')) files.emplace(file);
  const std::string record = use_entry(entry(Digest().add(key).add(state_of(files)).hex(), "record"));
  const std::size_t end_of_digest = record.find('\n');
  if (end_of_digest == std::string::npos) return std::nullopt;
  const std::string digest = record.substr(0, end_of_digest);
  const fs::path file = entry(digest, "elf");
  Build build{use_entry(file), record.substr(end_of_digest + 1), file};
  if (Digest().add(build.elf).hex() != digest) return std::nullopt;
  return build;
}

fs::path BuildCache::store(const std::string& key, const Build& build, const std::optional<BuildInputs>& inputs) {
  if (root_.empty()) return {};
  std::error_code error;
  fs::create_directories(root_, error);
  if (!std::exchange(pruned_, true)) prune();
  const std::string digest = Digest().add(build.elf).hex();
  if (!put_entry(entry(digest, "elf"), build.elf)) return {};
  if (inputs) {
    put_entry(entry(Digest().add(key).add(inputs->state).hex(), "record"), digest + '\n' + build.messages);
    put_entry(entry(key, "inputs"), fmt::to_string(fmt::join(inputs->files, "\n")));
  } else {
    fs::remove(entry(key, "inputs"), error);
  }
  return entry(digest, "elf");
}

void BuildCache::prune() const {
  const auto oldest = fs::file_time_type::clock::now() - kKeptFor;
  std::error_code error;
  for (const fs::directory_entry& other : fs::directory_iterator(root_, error)) {
    const bool stale = other.last_write_time(error) < oldest && !error;
    if (stale && other.path().filename().string().starts_with(kEntryPrefix)) fs::remove_all(other.path(), error);
  }
}

}  // namespace vp
