#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "platform/sim/run_config.h"
#include "platform/sim/run_result.h"

namespace vp {

class Soc;
struct RunPlan;

/// A run whose guest programs are compiled, read and checked.
struct PreparedRun {
  std::shared_ptr<const RunPlan> plan;
  /// For the user, such as a setting that will have no effect.
  std::vector<std::string> notices;
  /// One more, if the firmware stands in for the scenario's own.
  std::string replacement_notice{};
  /// How much of the scratchpads the firmware uses; empty without firmware.
  std::string build_report{};
  /// The names that its firmware and programs declare.
  std::vector<std::string> parameters{};
  /// The paths of the figures that it will give under names of the user's.
  std::vector<std::string> figures{};
  /// Of all that is loaded and sampled.
  std::string digest{};
  /// Of the ELF files. It also changes when a source line has only moved.
  std::string source_digest{};
};

/// Prepares all runs at once, so that a mistake in any of them shows before the first starts. Throws InputError.
/// Compiler messages go to standard error unchanged. Touches no SystemC, so the caller may fork afterwards.
std::vector<PreparedRun> prepare_runs(const std::vector<RunConfig>& configs);

/// The same for one run at a time. It builds each program once, and a forked child inherits those builds.
using Preparer = std::function<PreparedRun(const RunConfig&)>;
Preparer make_preparer();

struct RunListener {
  /// Bytes from the guest's UART.
  std::function<void(std::string_view)> console;
  /// The cycle reached, every few thousand cycles.
  std::function<void(Cycle)> progress;
  /// Before elaboration, to bind and watch what it likes.
  std::function<void(Soc&)> attach{};
  /// Once this is true, the run throws a std::runtime_error that describes its state.
  std::function<bool()> interrupted{};
  /// What each core is doing, a few times a second.
  std::function<void(std::string_view)> activity{};
  /// What should not wait for the result.
  std::function<void(std::string_view)> warning{};
};

inline constexpr const char* kConsoleFile = "console.txt";

/// Simulates one run, and streams its files into `folder`, which exists. SystemC allows this once per process,
/// so rehearsals are child processes.
/// Throws std::system_error if a file cannot be written.
RunResult simulate(const PreparedRun& run, const std::filesystem::path& folder, const RunListener& listener);

}  // namespace vp
