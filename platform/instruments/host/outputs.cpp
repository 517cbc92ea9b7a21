#include "platform/instruments/host/outputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "common/output_file.h"
#include "common/text.h"
#include "models/bus/archive.h"
#include "platform/instruments/host/call_error.h"
#include "platform/instruments/host/output_files.h"
#include "platform/sim/registry.h"

namespace vp::host {

Outputs::File Outputs::find(const std::string& name) const {
  const auto file = files_.find(name);
  return file != files_.end() ? file->second : nullptr;
}

void Outputs::refuse(int error, const std::string& warning) {
  constexpr std::size_t kMostWarnings = 16;
  if (warnings_.size() < kMostWarnings && warnings_.insert(warning).second) run_.warn(warning);
  throw CallError{error};
}

void Outputs::check_name(const std::string& name) {
  constexpr std::size_t kLongestName = 255;
  const auto is_control = [](unsigned char character) { return character < ' ' || character == 0x7F; };
  if (name.empty() || name.size() > kLongestName || name.starts_with('.') || std::ranges::any_of(name, is_control)) {
    refuse(EINVAL, fmt::format("the guest may not write {}: a name has 1 to {} bytes, no control character, and no dot "
                               "in front",
                               in_quotes(name), kLongestName));
  }
  // Some file systems ignore case.
  if (std::ranges::count(registry().run_files(), lower_case(name)) != 0)
    refuse(EACCES, fmt::format("the guest may not write {}, which is a name of vp's own results", in_quotes(name)));
}

Outputs::File Outputs::create(const std::string& name) {
  check_name(name);
  if (files_.size() == kMostOutputFiles) {
    refuse(ENFILE, fmt::format("the guest may not write {}: a run has at most {} output files", in_quotes(name),
                               kMostOutputFiles));
  }
  return files_[name] = File(new std::string, [this](const std::string* file) {
           file_bytes_ -= file->size();
           delete file;
         });
}

void Outputs::claim(const std::string& name, const std::string& path) {
  const std::filesystem::path normal = std::filesystem::path(path).lexically_normal();
  // Only the files that exist keep a path, so a guest cannot grow this without end.
  std::erase_if(paths_, [this](const auto& entry) { return !files_.contains(entry.first); });
  const std::filesystem::path& first = paths_.try_emplace(name, normal).first->second;
  if (first != normal) {
    refuse(EEXIST, fmt::format("the guest may not write {}, which would change {}: a file is known by its name alone",
                               in_quotes(path), in_quotes(first.string())));
  }
}

void Outputs::remove(const std::string& name) {
  if (files_.erase(name) == 0) throw CallError{ENOENT};
}

void Outputs::rename(const std::string& from, const std::string& to, const std::string& new_path) {
  const File file = find(from);
  if (!file) throw CallError{ENOENT};
  check_name(to);
  remove(from);
  files_[to] = file;
  paths_[to] = std::filesystem::path(new_path).lexically_normal();
}

void Outputs::resize(std::string& file, std::uint64_t size) {
  const std::uint64_t others = file_bytes_ - file.size();
  if (size > kMostOutputBytes - others)
    refuse(ENOSPC,
           fmt::format("a write was refused: a run's output files have at most {} MiB", kMostOutputBytes >> 20));
  file_bytes_ = others + size;
  file.resize(size);
  if (size == 0) file.shrink_to_fit();
}

void Outputs::make_room_on_console(std::uint64_t count) {
  if (count > kMostOutputBytes - console_bytes_)
    refuse(EFBIG, fmt::format("a write was refused: the host prints at most {} MiB for a run", kMostOutputBytes >> 20));
  console_bytes_ += count;
}

std::vector<std::string> Outputs::open_files() const {
  std::vector<std::string> names;
  for (const auto& [name, file] : files_) {
    if (file.use_count() > 1) names.push_back(name);
  }
  return names;
}

void Outputs::save(RunResult& result) const {
  std::vector<std::string> names;
  for (const auto& [name, bytes] : files_) {
    // The firmware's logs, for one, have names that are not declared.
    if (std::filesystem::exists(run_.folder / name)) {
      result.warnings.push_back(
          fmt::format("the guest's file {} is lost: the run has another of that name", in_quotes(name)));
      continue;
    }
    OutputFile file(run_.folder / name);
    file.write(*bytes);
    file.close();
    names.push_back(name);
  }
  if (!names.empty()) result.stats.set(kOutputFiles, names);
}

void Outputs::serialize(Archive& archive) {
  // Each file's path and bytes.
  std::map<std::string, std::pair<std::string, std::string>> saved;
  for (const auto& [name, bytes] : files_) saved[name] = {paths_[name], *bytes};
  archive(saved, console_bytes_);
  if (!archive.restores()) return;
  for (auto& [name, file] : saved) {
    paths_[name] = file.first;
    file_bytes_ += file.second.size();
    *create(name) = std::move(file.second);
  }
}

std::optional<std::string> Outputs::name_of(const File& file) const {
  for (const auto& [name, other] : files_) {
    if (other == file) return name;
  }
  return std::nullopt;
}

}  // namespace vp::host
