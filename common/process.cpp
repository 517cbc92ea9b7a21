#include "common/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <string_view>
#include <system_error>
#include <utility>

#include <cstdlib>
#include <filesystem>
#include "common/file_descriptor.h"
#include "common/input_error.h"
#include "common/text.h"

namespace vp {
namespace {

int checked(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  return result;
}

std::vector<char*> c_strings(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& variables) {
  std::vector<std::string> all;
  for (char** ours = environ; *ours != nullptr; ++ours) all.emplace_back(*ours);
  for (const std::string& variable : variables) {
    const std::string start = variable.substr(0, std::min(variable.find('='), variable.size()) + 1);
    std::erase_if(all, [&start](const std::string& ours) { return ours.starts_with(start); });
    if (start != variable) all.push_back(variable);
  }
  return all;
}

std::string content_of(const FileDescriptor& file) {
  std::string text(checked(lseek(file.get(), 0, SEEK_END)), '\0');
  text.resize(checked(pread(file.get(), text.data(), text.size(), 0)));
  return text;
}

}  // namespace

// Not by posix_spawn(), whose child cannot ask to die with its parent.
Process::Process(ToolCommand command, const ProcessOptions& options, std::array<int, 3> streams) {
  std::vector<std::string> variables = environment_with(options.variables);
  const std::vector<char*> arguments = c_strings(command);
  const std::vector<char*> environment = c_strings(variables);
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC));
  const FileDescriptor failure(ends[0]);
  FileDescriptor childs_end(ends[1]);
  pid_ = checked(fork());
  if (pid_ == 0) {
    if (options.has_own_group) setpgid(0, 0);
    if (options.dies_with_us) prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int stream = 0; stream < std::ssize(streams); ++stream) {
      // If our own was closed, the file may have its number already.
      if (streams[stream] >= 0 && dup2(streams[stream], stream) == stream) fcntl(stream, F_SETFD, 0);
    }
    execvpe(arguments[0], arguments.data(), environment.data());
    const int error = errno;
    _exit(write(ends[1], &error, sizeof error));
  }
  childs_end = {};
  int error = 0;
  if (TEMP_FAILURE_RETRY(read(failure.get(), &error, sizeof error)) <= 0) return;
  wait();
  throw InputError(fmt::format("cannot run {}: {}", command.front(), std::strerror(error)), {.hint = options.hint});
}

Process::~Process() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
}

int Process::wait() {
  const pid_t pid = std::exchange(pid_, 0);
  if (pid == 0) return status_;
  rusage usage{};
  if (TEMP_FAILURE_RETRY(wait4(pid, &status_, 0, &usage)) < 0)
    throw std::system_error(errno, std::generic_category(), "waiting for a program");
  peak_kib_ = usage.ru_maxrss;
  return status_;
}

std::string find_on_path(const char* program) {
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : split(folders != nullptr ? folders : "/bin:/usr/bin", ':')) {
    if (std::string file = std::filesystem::path(folder) / program; access(file.c_str(), X_OK) == 0) return file;
  }
  return {};
}

ProcessOutput run_process(ToolCommand command, const ProcessOptions& options, Errors errors) {
  // Files in memory: unlike pipes, they never fill up.
  const FileDescriptor out(checked(memfd_create("out", MFD_CLOEXEC)));
  const FileDescriptor err(checked(memfd_create("err", MFD_CLOEXEC)));
  Process process(std::move(command), options, {-1, out.get(), (errors == Errors::kApart ? err : out).get()});
  return {process.wait() == 0, content_of(out), content_of(err), process.peak_kib()};
}

}  // namespace vp
