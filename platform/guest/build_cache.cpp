#include "platform/guest/build_cache.h"

#include <fmt/format.h>

#include "common/cache_dir.h"
#include "common/digest.h"
#include "common/text.h"

// A build has three entries. Its key names the list of its inputs; the key with their state names a record, which holds
// the ELF file's digest and the messages; and that digest names the file. So a list that is out of date leads nowhere.

namespace vp {
namespace {

namespace fs = std::filesystem;

bool builds_are_reused = true;

fs::path entry(const std::string& digest, const char* kind) {
  return fs::absolute(cache_dir("builds") / fmt::format("guest-{}.{}", digest, kind));
}

}  // namespace

void reuse_builds(bool reuse) { builds_are_reused = reuse; }

std::optional<Build> find_build(const std::string& key) {
  if (cache_dir("builds").empty() || !builds_are_reused) return std::nullopt;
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

fs::path store_build(const std::string& key, const Build& build, const std::optional<BuildInputs>& inputs) {
  const fs::path root = cache_dir("builds");
  if (root.empty()) return {};
  std::error_code error;
  fs::create_directories(root, error);
  prune_entries(root, "guest-*");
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

}  // namespace vp
