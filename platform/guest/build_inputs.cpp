#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <future>
#include <system_error>

#include "common/digest.h"
#include "common/file_descriptor.h"
#include "common/text.h"
#include "common/whole_file.h"
#include "platform/guest/build_inputs.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

using Files = std::set<std::string>;

std::chrono::nanoseconds since_epoch(const timespec& time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// The linker escapes nothing, and gives each name an indented line.
Files linked_files(std::string_view rule) {
  Files files;
  for (const std::string_view line : split(rule.substr(0, rule.find("\n\n")), '\n')) {
    if (line.starts_with("  ")) files.emplace(line.substr(2, line.size() - (line.ends_with(" \\") ? 4 : 2)));
  }
  return files;
}

/// The arguments, with those of -Wl and the like on their own.
std::vector<std::string_view> options_in(const ToolCommand& command) {
  std::vector<std::string_view> options;
  for (const std::string& argument : command) {
    const auto pieces = argument.starts_with("-W") ? split(argument, ',') : std::vector<std::string_view>{argument};
    options.insert(options.end(), pieces.begin(), pieces.end());
  }
  return options;
}

bool reads_unlisted_files(std::string_view option) {
  constexpr std::array kOptions = {"@",
                                   "-specs",
                                   "--specs",
                                   "-B",
                                   "-wrapper",
                                   "-fplugin",
                                   "-fprofile-use",
                                   "-fauto-profile",
                                   "-fbranch-prob",
                                   "--retain-symbols-file"};
  return std::ranges::any_of(kOptions, [option](const char* prefix) { return option.starts_with(prefix); });
}

/// The linker lists such an archive, but not the objects that it points to.
bool is_thin_archive(const std::string& file) {
  constexpr std::string_view kMagic = "!<thin>\n";
  std::string start(kMagic.size(), '\0');
  std::error_code ignored;
  if (fs::is_regular_file(file, ignored)) std::ifstream(file).read(start.data(), std::ssize(start));
  return start == kMagic;
}

/// A new file in a folder that is searched earlier would take the place of one that was read.
Files with_rivals(const Files& read, const std::vector<std::string_view>& options) {
  std::vector<fs::path> folders = {""};
  for (auto option = options.begin(); option != options.end(); ++option) {
    if (!option->starts_with("-I") && !option->starts_with("-L")) continue;
    folders.emplace_back(option->size() == 2 && option + 1 != options.end() ? option[1] : option->substr(2));
  }
  Files files = read;
  for (const fs::path file : read) {
    // The toolchain's own headers are many, and Compiler asks the preprocessor about them.
    std::set<fs::path> names;
    if (file.extension() != ".h") names.insert(file.filename());
    for (const fs::path& folder : folders) {
      const fs::path name = file.lexically_normal().lexically_relative((folder / ".").lexically_normal());
      if (!name.empty() && *name.begin() != "..") names.insert(name);
    }
    for (const fs::path& name : names) {
      for (const fs::path& folder : folders) files.insert(folder / name);
    }
  }
  return files;
}

/// By the time of the last change of status, which unlike that of the last write cannot be set back.
bool changed_since(const std::string& file, std::chrono::nanoseconds start) {
  constexpr std::chrono::seconds kCoarsestClock(2);
  return std::ranges::any_of(std::array{&stat, &lstat}, [&](auto* examine) {
    struct stat status {};
    if (examine(file.c_str(), &status) != 0) return false;
    return since_epoch(status.st_ctim) >= (status.st_ctim.tv_nsec == 0 ? start - kCoarsestClock : start);
  });
}

std::optional<BuildInputs> settle(const Files& read, const std::vector<std::string_view>& options,
                                  std::chrono::nanoseconds start) {
  BuildInputs inputs{with_rivals(read, options), {}};
  // First, so that a change after this one shows in the state, and one before it below.
  inputs.state = state_of(inputs.files);
  // The assembler also lists the names in .file directives, which have no folder.
  const auto is_gone = [&read](const std::string& file) {
    const auto is_its_source = [&file](const std::string& other) { return other.ends_with('/' + file); };
    std::error_code ignored;
    return !fs::exists(file, ignored) && file != "<artificial>" && std::ranges::none_of(read, is_its_source);
  };
  if (std::ranges::any_of(read, is_gone) || std::ranges::any_of(read, is_thin_archive) ||
      std::ranges::any_of(inputs.files, [start](const std::string& file) { return changed_since(file, start); })) {
    return std::nullopt;
  }
  return inputs;
}

}  // namespace

ProcessOutput run_tool(ToolCommand command, const ToolCommand& more, std::vector<std::string> variables) {
  command.insert(command.end(), more.begin(), more.end());
  return run_process(
      std::move(command),
      {.hint = "install gcc-riscv64-unknown-elf and picolibc-riscv64-unknown-elf; 'vp doctor' checks them",
       .variables = std::move(variables)});
}

// A name has `$$` for `$`, and a backslash before a blank or `#`.
Files prerequisites(std::string_view rules) {
  Files files;
  std::string word;
  bool in_targets = true;
  for (std::size_t at = 0; at < rules.size(); ++at) {
    const std::string_view rest = rules.substr(at);
    const bool continues = rest.starts_with("\\\n");
    if (!continues && rest.front() != ' ' && rest.front() != '\n') {
      if (rest.starts_with("$$") || rest.starts_with("\\ ") || rest.starts_with("\\\t") || rest.starts_with("\\#"))
        ++at;
      word += rules[at];
      continue;
    }
    if (!in_targets && !word.empty()) files.insert(word);
    in_targets = rest.front() == '\n' || (in_targets && !word.ends_with(':'));
    word.clear();
    if (continues) ++at;
  }
  return files;
}

std::string state_of(const Files& files) {
  // Reading the C library would take longer than all the rest of a cached build.
  constexpr off_t kLargestRead = 1 << 20;
  Digest digest;
  for (const std::string& file : files) {
    digest.add(file);
    struct stat status {};
    if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    digest.add(status.st_size);
    if (status.st_size <= kLargestRead) {
      digest.add_file(file);
    } else {
      digest.add(status.st_ino).add(since_epoch(status.st_mtim).count()).add(since_epoch(status.st_ctim).count());
    }
  }
  return digest.hex();
}

TracedBuild trace_build(const ToolCommand& command, const ToolCommand& flags, const fs::path& scratch) {
  // The preprocessor and the assembler would write a plain file anew for each source.
  const fs::path pipe = scratch / "compiled.d";
  const fs::path linked = scratch / "linked.d";
  struct stat created {};
  if (mkfifo(pipe.c_str(), S_IRUSR | S_IWUSR) != 0 || stat(pipe.c_str(), &created) != 0)
    throw std::system_error(errno, std::generic_category(), pipe);
  std::future<std::string> rules;
  FileDescriptor keeps_pipe_open(open(pipe.c_str(), O_RDWR | O_CLOEXEC));
  if (!keeps_pipe_open.is_open()) throw std::system_error(errno, std::generic_category(), pipe);
  rules = std::async(std::launch::async, [reader = std::ifstream(pipe)]() mutable {
    return std::string(std::istreambuf_iterator<char>(reader), {});
  });

  // Link-time optimisation would drop an -Xassembler that differs between the objects.
  const fs::path specs = scratch / "listing.specs";
  write_whole_file(specs, "*asm:\n+ --MD %:getenv(TMPDIR /compiled.d)\n\n");
  const ProcessOutput printed = run_tool(command,
                                         {"-Xpreprocessor", "-MD", "-Xpreprocessor", pipe, "--specs=" + specs.string(),
                                          "-Xlinker", "--dependency-file=" + linked.string()},
                                         {"TMPDIR=" + scratch.string(), "CCACHE_DISABLE=1"});
  keeps_pipe_open = {};
  TracedBuild build{printed.succeeded, printed.out, std::nullopt};

  Files read = prerequisites(rules.get());
  read.merge(linked_files(read_bytes(linked)));
  // No tool lists a source that is preprocessed already.
  for (const std::string& argument : command) {
    if (std::error_code no_file; fs::is_regular_file(argument, no_file)) read.insert(argument);
  }
  std::erase_if(read, [&scratch](const std::string& file) { return file.starts_with(scratch.native()); });
  if (build.succeeded && std::ranges::none_of(options_in(flags), reads_unlisted_files))
    build.inputs = settle(read, options_in(flags), since_epoch(created.st_ctim));
  return build;
}

}  // namespace vp
