#include "common/job_pool.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <list>
#include <system_error>
#include <thread>
#include <utility>

#include "common/file_descriptor.h"

namespace vp {
namespace {

// A child writes frames into its pipe: a header, and then its bytes.
enum class Frame : std::uint64_t { kConsole, kProgress, kActivity, kWarning, kResult, kFault };
// A run answers an interrupt within milliseconds, unless the machine is overloaded.
constexpr std::chrono::seconds kPatience(2);

struct Header {
  Frame frame;
  std::uint64_t size;
};

[[noreturn]] void throw_errno(const char* what) { throw std::system_error(errno, std::generic_category(), what); }

void send(int pipe, Frame kind, std::string_view bytes) {
  const Header header{kind, bytes.size()};
  std::string frame(reinterpret_cast<const char*>(&header), sizeof header);
  frame += bytes;
  for (std::string_view left = frame; !left.empty();) {
    const ssize_t size = write(pipe, left.data(), left.size());
    if (size < 0 && errno != EINTR) _exit(EXIT_FAILURE);
    if (size > 0) left.remove_prefix(static_cast<std::size_t>(size));
  }
}

/// A run reports tens of thousands of times a second, and each frame wakes the parent.
class ProgressThrottle {
 public:
  explicit ProgressThrottle(int pipe) : pipe_(pipe) {}

  void report(std::uint64_t cycle) {
    constexpr std::chrono::milliseconds kInterval(20);
    held_ = cycle;
    if (const auto now = std::chrono::steady_clock::now(); now >= due_) {
      due_ = now + kInterval;
      flush();
    }
  }
  void flush() {
    if (held_) send(pipe_, Frame::kProgress, std::to_string(*held_));
    held_.reset();
  }

 private:
  int pipe_;
  std::optional<std::uint64_t> held_;
  std::chrono::steady_clock::time_point due_;
};

// Never returns or unwinds, since the destructors up the stack belong to the parent.
[[noreturn]] void run_in_child(const Job& job, int pipe, pid_t parent, const StopSignals& signals) noexcept {
  signals.keep_only_requests();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const auto sender = [pipe](Frame frame) {
    return [pipe, frame](std::string_view bytes) { send(pipe, frame, bytes); };
  };
  ProgressThrottle progress(pipe);
  try {
    sender(Frame::kResult)(job({.console = sender(Frame::kConsole),
                                .progress = [&progress](std::uint64_t cycle) { progress.report(cycle); },
                                .activity = sender(Frame::kActivity),
                                .warning = sender(Frame::kWarning),
                                .interrupted = [&signals] { return signals.received(); }}));
  } catch (const std::exception& error) {
    sender(Frame::kFault)(error.what());
  }
  progress.flush();
  static_cast<void>(std::fflush(nullptr));
  _exit(EXIT_SUCCESS);
}

std::string describe_death(int status) {
  if (!WIFSIGNALED(status)) return fmt::format("its process exited with code {} and no result", WEXITSTATUS(status));
  return fmt::format("its process died of signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

/// The parent's end of one job. Destroying it kills the process.
class Child {
 public:
  Child(std::size_t index, const Job& job, const StopSignals& signals) : index_(index) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot make a pipe for a run");
    pipe_ = FileDescriptor(ends[0]);
    const FileDescriptor write_end(ends[1]);
    const pid_t parent = getpid();
    static_cast<void>(std::fflush(nullptr));  // Or the child would print the parent's buffers again.
    pid_ = fork();
    if (pid_ < 0) throw_errno("cannot start a process for a run");
    if (pid_ == 0) run_in_child(job, write_end.get(), parent, signals);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (pid_ == 0) return;
    kill(pid_, SIGKILL);
    reap();
  }

  std::size_t index() const { return index_; }
  int pipe() const { return pipe_.get(); }
  /// False once the process has closed its pipe.
  bool is_open() const { return pipe_.is_open(); }
  const std::string& fault() const { return outcome_.fault; }

  /// Takes what is in the pipe.
  void receive(JobObserver& observer) {
    std::array<char, 65536> piece{};
    const ssize_t size = read(pipe_.get(), piece.data(), piece.size());
    if (size == 0 || (size < 0 && errno != EINTR)) pipe_ = FileDescriptor();
    if (size <= 0) return;
    unread_.append(piece.data(), static_cast<std::size_t>(size));
    std::string_view left = unread_;
    while (const std::size_t used = take_frame(left, observer)) left.remove_prefix(used);
    unread_.erase(0, unread_.size() - left.size());
  }

  void interrupt() const { kill(pid_, SIGINT); }

  /// Past the timeout, it asks the process for its state, and a little later kills it.
  void watch_time(double timeout_seconds) {
    // A longer gap between two calls is time in which all were suspended, as by Ctrl-Z.
    constexpr double kLongestGap = 1;
    const auto now = std::chrono::steady_clock::now();
    seconds_ += std::min(std::chrono::duration<double>(now - std::exchange(watched_, now)).count(), kLongestGap);
    if (seconds_ > timeout_seconds + static_cast<double>(kPatience.count())) kill(pid_, SIGKILL);
    if (seconds_ > timeout_seconds && !std::exchange(missed_timeout_, timeout_seconds)) interrupt();
  }

  JobOutcome finish() {
    const int status = reap();
    if (!outcome_.result && missed_timeout_) {
      const std::string state = outcome_.fault.empty() ? "" : '\n' + outcome_.fault;
      return {.fault = fmt::format("it was stopped after the timeout of {} s{}", *missed_timeout_, state),
              .timed_out = true};
    }
    if (!outcome_.result && outcome_.fault.empty()) outcome_.fault = describe_death(status);
    return outcome_;
  }

 private:
  // Returns the frame's size, or 0 if it is not all there yet.
  std::size_t take_frame(std::string_view bytes, JobObserver& observer) {
    Header header{};
    if (bytes.size() < sizeof header) return 0;
    std::memcpy(&header, bytes.data(), sizeof header);
    const std::string_view body = bytes.substr(sizeof header, header.size);
    if (body.size() < header.size) return 0;
    if (header.frame == Frame::kProgress) observer.progress(index_, std::stoull(std::string(body)));
    if (header.frame == Frame::kConsole) observer.console(index_, body);
    if (header.frame == Frame::kActivity) observer.activity(index_, body);
    if (header.frame == Frame::kWarning) observer.warning(index_, body);
    if (header.frame == Frame::kResult) outcome_.result = body;
    if (header.frame == Frame::kFault) outcome_.fault = body;
    return sizeof header + body.size();
  }

  int reap() {
    int status = 0;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    pid_ = 0;
    return status;
  }

  std::size_t index_;
  pid_t pid_ = 0;
  FileDescriptor pipe_;
  std::string unread_;
  JobOutcome outcome_;
  std::chrono::steady_clock::time_point watched_ = std::chrono::steady_clock::now();
  double seconds_ = 0;
  std::optional<double> missed_timeout_;
};

void serve(std::list<Child>& children, JobObserver& observer) {
  // A signal that comes just before poll() does not end it, so it must not wait for long.
  constexpr int kTimeoutMs = 200;
  std::vector<pollfd> pipes;
  for (const Child& child : children) pipes.push_back({child.pipe(), POLLIN, 0});
  if (poll(pipes.data(), pipes.size(), kTimeoutMs) < 0 && errno != EINTR) throw_errno("cannot wait for the runs");
  auto pipe = pipes.begin();
  for (Child& child : children) {
    if (pipe++->revents != 0) child.receive(observer);
  }
}

void collect_states(std::list<Child>& children, JobObserver& observer) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  for (const Child& child : children) child.interrupt();
  while (std::ranges::any_of(children, &Child::is_open) && std::chrono::steady_clock::now() < deadline)
    serve(children, observer);
  for (const Child& child : children) {
    if (!child.fault().empty()) observer.interrupted(child.index(), child.fault());
  }
}

}  // namespace

void run_jobs(const std::vector<Job>& jobs, std::size_t max_parallel, JobObserver& observer, const StopSignals& signals,
              double timeout_seconds) {
  std::list<Child> children;
  for (std::size_t next = 0; next < jobs.size() || !children.empty();) {
    for (; next < jobs.size() && children.size() < std::max<std::size_t>(max_parallel, 1); ++next) {
      children.emplace_back(next, jobs[next], signals);
      observer.started(next);
    }
    serve(children, observer);
    try {
      signals.check();  // First, since Ctrl-C reaches the children too, and that is no crash.
    } catch (const Interrupted& stop) {
      if (StopSignals::asks_for_state(stop.signal())) collect_states(children, observer);
      throw;
    }
    for (Child& child : children) {
      if (!child.is_open()) observer.ended(child.index(), child.finish());
      if (child.is_open() && timeout_seconds > 0) child.watch_time(timeout_seconds);
    }
    children.remove_if(std::not_fn(&Child::is_open));
  }
}

std::size_t available_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return std::max(std::thread::hardware_concurrency(), 1U);
  return static_cast<std::size_t>(CPU_COUNT(&cores));
}

}  // namespace vp
