#pragma once

#include <sys/types.h>

#include <array>
#include <string>
#include <vector>

namespace vp {

/// A program, which is looked for on the PATH, and its arguments. No shell comes between.
using ToolCommand = std::vector<std::string>;

struct ProcessOptions {
  /// For the error if it cannot be started.
  std::string hint{};
  /// NAME=VALUE, in place of ours. One with no value is a prefix: those of ours that begin so are left out.
  std::vector<std::string> variables{};
  /// In a group of its own, Ctrl-C does not reach it.
  bool has_own_group = false;
  bool dies_with_us = false;
};

/// Another program. It is killed unless it was waited for.
class Process {
 public:
  /// `streams` has descriptors for its input, output and errors, where -1 is ours. Throws InputError.
  Process(ToolCommand command, const ProcessOptions& options, std::array<int, 3> streams);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// The status, as from waitpid().
  int wait();
  /// Once it was waited for: the most memory that it, or one of its children, had.
  long peak_kib() const { return peak_kib_; }

 private:
  pid_t pid_ = 0;
  int status_ = -1;
  long peak_kib_ = 0;
};

/// Empty if it is not there.
std::string find_on_path(const char* program);

struct ProcessOutput {
  bool succeeded = false;
  std::string out{};
  std::string err{};
  long peak_kib = 0;
};

enum class Errors { kInOutput, kApart };

/// Runs it to its end. Throws InputError if it cannot be started.
ProcessOutput run_process(ToolCommand command, const ProcessOptions& options = {}, Errors errors = Errors::kInOutput);

}  // namespace vp
