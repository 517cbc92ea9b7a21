#pragma once

#include <gmock/gmock.h>

#include <cstdio>
#include <memory>
#include <optional>

#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {

/// The real gdb-multiarch in batch mode, started by the command that vp has printed.
class Gdb {
 public:
  Gdb(const std::string& connect_command, const std::vector<std::string>& commands);

  /// As Ctrl-C in its terminal.
  void interrupt() const;
  /// Waits for its end, and returns all that it printed.
  std::string output();

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> pipe_;
  pid_t pid_ = 0;
};

/// The parameter is the fidelity.
struct DebuggedRun : InScratchFolder, testing::WithParamInterface<std::string> {
  static std::string guest(const std::string& name) {
    return VP_SOURCE_DIR "/tests/platform/instruments/gdb/guests/" + name;
  }
  /// With `--fidelity` and `--out`. A program is not optimised, so that its lines and variables are as written.
  static std::vector<std::string> completed(std::vector<std::string> arguments);
  /// Of the run that ended last.
  static std::string result(const std::string& field, const std::string& run = "main");

  void start(std::vector<std::string> arguments) { vp.emplace(completed(std::move(arguments))); }
  void start_guest(const std::string& name) { start({"--program", guest(name), "--gdb", "0"}); }
  std::string command_for(const std::string& processors) {
    return vp->await_error_line("serves " + processors + ":\n");
  }
  std::string debug(const std::vector<std::string>& commands) {
    return Gdb(command_for("the harts"), commands).output();
  }
  std::string debug_pe(const std::vector<std::string>& commands) {
    return Gdb(command_for("the PE"), commands).output();
  }

  std::optional<VpProcess> vp;
};

/// Has these pieces, one after the other.
testing::AssertionResult shows(const std::string& text, const std::vector<std::string>& pieces);

inline const auto kFidelities = testing::Values("fast", "rtl");
inline std::string name_of_fidelity(const testing::TestParamInfo<std::string>& info) {
  return info.param == "rtl" ? "Rtl" : "Fast";
}

}  // namespace vp
