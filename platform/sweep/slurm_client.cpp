#include "platform/sweep/slurm_client.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <sstream>

#include "common/digest.h"
#include "common/origin.h"
#include "common/text.h"

namespace vp::sweep {
namespace {

/// Without the variables that would make the commands hide jobs, or wait for them.
std::vector<char*> tool_environment() {
  std::vector<char*> kept;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (!text.starts_with("SQUEUE_") && !text.starts_with("SCANCEL_") && !text.starts_with("SBATCH_WAIT=")) {
      kept.push_back(*variable);
    }
  }
  kept.push_back(nullptr);
  return kept;
}

/// In "MaxArraySize    = 1001" or "max_array_tasks=100".
std::optional<std::size_t> configured(std::string_view config, std::string_view name) {
  const std::size_t at = config.find(name);
  const std::size_t digits = at == std::string::npos ? at : config.find_first_not_of(" =", at + name.size());
  std::size_t number = 0;
  if (digits == std::string::npos) return std::nullopt;
  const bool is_number = std::from_chars(&config[digits], config.data() + config.size(), number).ec == std::errc();
  return is_number ? std::optional(number) : std::nullopt;
}

}  // namespace

SlurmClient::Reply SlurmClient::call(const char* program, std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), program);
  std::vector<char*> words;
  std::ranges::transform(arguments, std::back_inserter(words), [](std::string& word) { return word.data(); });
  words.push_back(nullptr);
  const std::array files = {folder_ / "tool.out", folder_ / "tool.err"};
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&streams, stream, files.at(stream - 1).c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0644);
  }
  // In a group of its own, Ctrl-C cannot end sbatch between submitting an array and saying which to cancel.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const int error = posix_spawnp(&child, program, &streams, &attributes, words.data(), tool_environment().data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) return {.err = fmt::format("cannot run {}: {}", program, std::strerror(error))};

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  const auto text = [](const std::filesystem::path& file) {
    const std::string bytes = read_bytes(file);
    return bytes.substr(0, bytes.find_last_not_of('\n') + 1);
  };
  return {WIFEXITED(status) && WEXITSTATUS(status) == 0, text(files[0]), text(files[1])};
}

SlurmClient::Limits SlurmClient::limits() const {
  constexpr std::size_t kDefaultJobCount = 10'000;
  constexpr const char* kFix = "run this where sbatch works, or leave out --executor slurm";
  const Reply reply = call("scontrol", {"show", "config"});
  const std::optional<std::size_t> size = configured(reply.out, "MaxArraySize");
  if (!reply.succeeded || !size) {
    throw InputError("Slurm does not answer",
                     {.notes = {reply.err.empty() ? "scontrol shows no MaxArraySize" : reply.err}, .hint = kFix});
  }
  if (*size == 0) throw InputError("this cluster has no job arrays: its MaxArraySize is 0", {.hint = kFix});
  return {std::min(*size, std::max<std::size_t>(configured(reply.out, "max_array_tasks").value_or(*size), 1)),
          configured(reply.out, "MaxJobCount").value_or(kDefaultJobCount)};
}

SlurmClient::Reply SlurmClient::submit(const std::vector<std::string>& arguments) const {
  Reply reply = call("sbatch", arguments);
  // A site's filter may print a greeting first, and a cluster's name may follow the id.
  const std::string last_line = reply.out.substr(reply.out.rfind('\n') + 1);
  const std::string id = last_line.substr(0, last_line.find(';'));
  if (!reply.succeeded) return reply;
  if (!id.empty() && id.find_first_not_of("0123456789") == std::string::npos) return {true, id};
  return {.err = "sbatch gave no job id, but " + in_quotes(reply.out)};
}

std::optional<SlurmClient::States> SlurmClient::states(const std::vector<std::string>& arrays) const {
  const Reply reply = call("squeue", {"--noheader", "--array", "--states=all", "--format=%F %K %T",
                                      fmt::format("--jobs={}", fmt::join(arrays, ","))});
  if (!reply.succeeded && reply.err.find("Invalid job id") == std::string::npos) return std::nullopt;
  States found;
  for (const std::string_view line : split(reply.out, '\n')) {
    std::istringstream fields{std::string(line)};
    std::string array;
    std::size_t index = 0;
    if (std::string state; fields >> array >> index >> state) found[{array, index}] = state;
  }
  return found;
}

bool SlurmClient::cancel(const std::vector<std::string>& arrays) const { return call("scancel", arrays).succeeded; }

std::string sbatch_option(const std::string& given) {
  const Origin origin{.option = "--slurm " + given};
  const std::string name = given.substr(0, given.find('='));
  if (name.empty() || name.front() == '-' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") != std::string::npos) {
    origin.fail("this is not the long name of an option of sbatch",
                "leave out the dashes, as in --slurm partition=short");
  }
  // sbatch also takes the start of a name.
  for (const std::string_view ours : {"array", "chdir", "clusters", "error", "output", "test-only", "wait", "wrap"}) {
    if (!ours.starts_with(name)) continue;
    origin.fail(fmt::format("a sweep cannot work with sbatch's --{}", ours), "leave it out");
  }
  return "--" + given;
}

}  // namespace vp::sweep
