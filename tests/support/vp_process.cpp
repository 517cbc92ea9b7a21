#include "tests/support/vp_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>

namespace vp {
namespace {

// Returns the end for writing.
FileDescriptor open_pipe(FileDescriptor& read_end) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("no pipe");
  read_end = FileDescriptor(ends[0]);
  return FileDescriptor(ends[1]);
}

void drain(FileDescriptor& pipe, std::string& text) {
  std::array<char, 4096> piece{};
  const ssize_t size = read(pipe.get(), piece.data(), piece.size());
  if (size > 0) {
    text.append(piece.data(), static_cast<std::size_t>(size));
  } else {
    pipe = FileDescriptor();
  }
}

}  // namespace

VpProcess::VpProcess(std::vector<std::string> arguments, int input) {
  arguments.insert(arguments.begin(), VP_PROGRAM);
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  const FileDescriptor out = open_pipe(out_);
  const FileDescriptor err = open_pipe(err_);
  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("no process");
  if (pid_ != 0) return;
  if (isatty(input) != 0) {
    setsid();
    ioctl(input, TIOCSCTTY, 0);
  } else {
    setpgid(0, 0);
  }
  if (input >= 0) dup2(input, STDIN_FILENO);
  static_cast<void>(std::signal(SIGHUP, SIG_DFL));  // The tests themselves may run under nohup.
  dup2(out.get(), STDOUT_FILENO);
  dup2(err.get(), STDERR_FILENO);
  execv(argv[0], argv.data());
  _exit(127);
}

VpProcess::~VpProcess() {
  if (pid_ == 0) return;
  signal_group(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

bool VpProcess::await_output(const std::string& text) {
  while (exited_.out.find(text) == std::string::npos) {
    if (!read_some()) return false;
  }
  return true;
}

std::string VpProcess::await_error_line(const std::string& text) {
  do {
    const std::size_t start = exited_.err.find(text);
    const std::size_t end = start == std::string::npos ? start : exited_.err.find('\n', start + text.size());
    if (end != std::string::npos) return exited_.err.substr(start + text.size(), end - start - text.size());
  } while (read_some());
  return "";
}

void VpProcess::signal_parent(int signal) const { kill(pid_, signal); }

void VpProcess::signal_group(int signal) const { kill(-pid_, signal); }

Exited VpProcess::wait() {
  while (read_some()) {
  }
  if (out_.is_open() || err_.is_open()) throw std::runtime_error("vp or one of its children does not end");
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  if (WIFEXITED(status)) exited_.code = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) exited_.signal = WTERMSIG(status);
  return exited_;
}

bool VpProcess::read_some() {
  constexpr int kLongestSilenceMs = 120'000;
  if (!out_.is_open() && !err_.is_open()) return false;
  std::array<pollfd, 2> pipes = {{{out_.get(), POLLIN, 0}, {err_.get(), POLLIN, 0}}};
  if (poll(pipes.data(), pipes.size(), kLongestSilenceMs) <= 0) return false;
  if (pipes[0].revents != 0) drain(out_, exited_.out);
  if (pipes[1].revents != 0) drain(err_, exited_.err);
  return true;
}

}  // namespace vp
