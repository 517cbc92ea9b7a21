#include "platform/guest/tool.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <system_error>

#include "common/input_error.h"

namespace vp {

bool tool_succeeds(ToolCommand command, const ToolCommand& more, const std::filesystem::path& output,
                   std::vector<std::string> variables) {
  command.insert(command.end(), more.begin(), more.end());
  std::vector<char*> arguments;
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  std::vector<char*> environment;
  environment.reserve(variables.size());
  for (std::string& variable : variables) environment.push_back(variable.data());
  for (char** ours = environ; *ours != nullptr; ++ours) {
    const std::string_view name(*ours, std::strcspn(*ours, "=") + 1);
    if (std::ranges::none_of(variables, [name](const std::string& given) { return given.starts_with(name); }))
      environment.push_back(*ours);
  }
  environment.push_back(nullptr);

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644);
  posix_spawn_file_actions_adddup2(&streams, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &streams, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) {
    throw InputError(
        fmt::format("cannot run {}: {}", command[0], std::strerror(error)),
        {.hint = "install gcc-riscv64-unknown-elf and picolibc-riscv64-unknown-elf; 'vp doctor' checks them"});
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "waiting for the compiler");
  }
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace vp
