#pragma once

#include <sys/types.h>

#include <ostream>
#include <string>
#include <vector>

#include "common/file_descriptor.h"

namespace vp {

struct Exited {
  /// -1 if a signal ended the process.
  int code = -1;
  int signal = 0;
  std::string out;
  std::string err;
};

inline void PrintTo(const Exited& exited, std::ostream* stream) {
  *stream << "code " << exited.code << ", signal " << exited.signal << '\n' << exited.out << exited.err;
}

/// The real program, started in a process group of its own as a shell would.
class VpProcess {
 public:
  /// `input` is a descriptor for its standard input, if any. A terminal becomes its controlling one.
  explicit VpProcess(std::vector<std::string> arguments, int input = -1);
  VpProcess(const VpProcess&) = delete;
  VpProcess& operator=(const VpProcess&) = delete;
  ~VpProcess();

  /// False if standard output closes, or stays silent for long, before it shows `text`.
  bool await_output(const std::string& text);
  /// The first line of standard error that follows `text`, from where that ends. Empty if none comes.
  std::string await_error_line(const std::string& text);

  void signal_parent(int signal) const;
  /// As a terminal does for Ctrl-C.
  void signal_group(int signal) const;

  /// Waits until the process and all its children have closed their output. Throws if one stays silent for long.
  Exited wait();

 private:
  /// False at the end of both streams, or after a long silence.
  bool read_some();

  pid_t pid_ = 0;
  FileDescriptor out_;
  FileDescriptor err_;
  Exited exited_;
};

}  // namespace vp
