#include "platform/guest/source_digest.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "common/digest.h"
#include "common/text.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

bool lies_in(const fs::path& folder, const fs::path& path) {
  return path.lexically_normal().native().starts_with((folder / "").native());
}

bool is_source(const std::string& argument) {
  return !argument.starts_with('-') && (argument.ends_with(".c") || argument.ends_with(".S"));
}

/// False if the argument could make our sources read a header from elsewhere.
bool keeps_headers(const std::string& argument, const fs::path& ours) {
  constexpr std::array kPrefixes = {"-D", "-f", "-m", "-O", "-g", "-Wl,"};
  constexpr std::array kFlags = {"-Wall", "-Wextra", "-I", "-T", "-nostartfiles", "--specs=picolibc.specs"};
  return is_source(argument) || lies_in(ours, argument) || std::ranges::count(kFlags, argument) != 0 ||
         std::ranges::any_of(kPrefixes, [&argument](const char* prefix) { return argument.starts_with(prefix); });
}

bool ours_stand_alone(const ToolCommand& command, const fs::path& ours) {
  return std::getenv("CPATH") == nullptr && std::getenv("C_INCLUDE_PATH") == nullptr &&
         std::all_of(command.begin() + 1, command.end(),
                     [&ours](const std::string& argument) { return keeps_headers(argument, ours); });
}

/// Such a file is read by the assembler, so the preprocessor does not show it.
bool embeds_files(std::string_view text) {
  return text.find(".incbin") != std::string_view::npos || text.find(".include") != std::string_view::npos;
}

bool includes_only_ours(const fs::path& file, std::string_view text, const fs::path& ours) {
  return std::ranges::all_of(split(text, '\n'), [&](std::string_view line) {
    line = trim(line);
    if (!line.starts_with('#') || !trim(line.substr(1)).starts_with("include")) return true;
    const std::size_t open = line.find_first_of("\"<");
    if (open == std::string_view::npos) return false;
    return lies_in(ours, file.parent_path() / line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1));
  });
}

/// None if one of them, which a user may have added or edited, leads out of the folder.
std::optional<std::string> digest_of_our_files(const fs::path& ours) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(ours, error)) {
    if (entry.is_symlink(error) && entry.is_directory(error)) return std::nullopt;
    if (entry.is_regular_file(error)) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  Digest digest;
  for (const fs::path& file : files) {
    const std::string text = read_bytes(file);
    if (embeds_files(text) || !includes_only_ours(file, text, ours)) return std::nullopt;
    digest.add(file.native()).add(text);
  }
  return digest.hex();
}

/// The text holds every header, and the compiler's version.
std::optional<std::string> preprocess(const ToolCommand& command, const fs::path& scratch) {
  const fs::path output = scratch / "preprocessed";
  if (!tool_succeeds(command, {"-E", "-dD"}, output)) return std::nullopt;
  std::string text = read_bytes(output);
  fs::remove(output);
  if (embeds_files(text)) return std::nullopt;
  return text;
}

/// What would be the file in `FILE`, `-TFILE` or `--option=FILE`.
std::string_view file_in(std::string_view argument) {
  if (argument.starts_with("-T")) return argument.substr(2);
  return argument.starts_with('-') ? argument.substr(argument.find('=') + 1) : argument;
}

/// With the files that they name. False if they lead to others.
bool add_arguments(Digest& digest, const ToolCommand& command) {
  for (const std::string& argument : command) {
    digest.add(argument);
    for (const std::string_view piece :
         argument.starts_with("-Wl,") ? split(argument, ',') : std::vector<std::string_view>{argument}) {
      if (piece.starts_with("-L") || piece.starts_with("--library-path") || piece.starts_with('@')) return false;
      const fs::path file = file_in(piece);
      std::error_code ignored;
      if (fs::is_regular_file(file, ignored)) digest.add_file(file);
    }
  }
  return true;
}

}  // namespace

std::optional<std::string> SourceDigest::of(const ToolCommand& command, const fs::path& scratch) {
  Digest digest;
  if (!add_arguments(digest, command)) return std::nullopt;
  ToolCommand rest = command;
  if (const auto files = ours_stand_alone(command, ours_) ? digest_of_our_files(ours_) : std::nullopt) {
    if (!versions_) {
      versions_ = preprocess({command.front(), "--specs=picolibc.specs", "-include", "picolibc.h", "-xc", "/dev/null"},
                             scratch);
    }
    if (!versions_) return std::nullopt;
    digest.add(*versions_).add(*files);
    std::erase_if(rest,
                  [this](const std::string& argument) { return is_source(argument) && lies_in(ours_, argument); });
    if (std::ranges::none_of(rest, is_source)) return digest.hex();
  }
  const std::optional<std::string> text = preprocess(rest, scratch);
  return text ? std::optional(digest.add(*text).hex()) : std::nullopt;
}

}  // namespace vp
