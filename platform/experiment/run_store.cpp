#include "platform/experiment/run_store.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "common/digest.h"
#include "platform/instruments/host/output_files.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

std::string seal_of(const Task& task, const RunResult& result, std::string_view encoded) {
  Digest seal = Digest().add(task.digest).add(encoded);
  // A message may name a source line, and so is out of date when only a comment has changed.
  if (!result.diagnosis.empty() || !result.warnings.empty()) seal.add(task.source_digest);
  return seal.hex();
}

}  // namespace

std::string digest_of(const RunConfig& config, const PreparedRun& prepared) {
  Digest digest = program_digest();
  digest.add(prepared.digest).add(config.bare_harts);
  for (const auto& [name, value] : key_values(config)) {
    // Parameters count through the programs that declare them, so they leave a run without firmware as it was.
    if (name.starts_with(kParameterPrefix) || (find_key(name)->only_for_firmware && !config.has_firmware())) continue;
    if (name == kFidelityKey) continue;  // It counts through each block's own key.
    digest.add(name).add(to_toml(value));
  }
  for (const auto& window : {config.debug.trace, config.debug.timeline, config.debug.wave}) {
    digest.add(window ? window->from : 0).add(window ? window->to : 0);
  }
  digest.add(config.debug.is_interactive() ? 1 : 0);  // The user may have changed anything.
  return digest.hex();
}

// There is no fsync: the seal tells an entry that a power cut has torn.
std::string encode_entry(const Task& task, const RunResult& result) {
  const std::string encoded = encode_result(result);
  return fmt::format("{} {}\n{}", seal_of(task, result, encoded), fidelity_of(task.config), encoded);
}

std::optional<StoredRun> decode_entry(std::string_view bytes, const Task& task) try {
  const std::string heading(bytes.substr(0, bytes.find('\n')));
  if (heading.size() == bytes.size()) return std::nullopt;
  const std::string_view encoded = bytes.substr(heading.size() + 1);
  StoredRun entry{decode_result(encoded), heading.substr(heading.find(' ') + 1)};
  entry.is_current = heading.starts_with(seal_of(task, entry.result, encoded)) && !task.config.debug.must_simulate();
  return entry;
} catch (const std::exception&) {
  return std::nullopt;
}

std::optional<RunResult> RunStore::find(const Task& task) const {
  if (!answers_ || folder_.empty() || !task.folder.empty()) return std::nullopt;
  std::optional<StoredRun> entry = decode_entry(use_entry(entry_of(task)), task);
  if (!entry || !entry->is_current) return std::nullopt;
  for (const std::string& name : output_files_of(entry->result)) {
    std::error_code absent;  // This also counts as a use.
    std::filesystem::last_write_time(output_of(task, name), std::filesystem::file_time_type::clock::now(), absent);
    if (absent) return std::nullopt;
  }
  entry->result.reused = true;
  return std::move(entry->result);
}

void RunStore::put(const Task& task, const RunResult& result) const {
  if (!folder_.empty()) put_entry(entry_of(task), encode_entry(task, result));
}

std::filesystem::path RunStore::output_of(const Task& task, const std::string& name) const {
  return folder_ / (Digest().add(task.digest).add(name).hex() + ".file.vp-run");
}

void RunStore::put_outputs(const Task& task, const RunResult& result, const std::filesystem::path& from) const {
  if (folder_.empty()) return;
  for (const std::string& name : output_files_of(result)) put_entry(output_of(task, name), read_bytes(from / name));
}

bool RunStore::copy_outputs(const Task& task, const std::filesystem::path& to) const {
  for (const std::string& name : output_files_of(*task.result)) {
    if (folder_.empty() || !std::filesystem::exists(output_of(task, name))) return false;
    std::filesystem::copy_file(output_of(task, name), to / name);
  }
  return true;
}

std::optional<std::string> RunStore::open() const {
  if (folder_.empty()) return "neither VP_CACHE_DIR nor HOME is set";
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) return error.message();
  if (access(folder_.c_str(), W_OK | X_OK) != 0) return std::strerror(errno);
  return std::nullopt;
}

}  // namespace vp
