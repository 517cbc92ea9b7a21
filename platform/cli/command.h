#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "platform/experiment/progress.h"

namespace vp {

enum class ExitCode {
  kOk = 0,
  /// The guest or an expectation failed, or a model was refuted.
  kAnswerIsNo = 1,
  kBadInput = 2,
  /// A hang, the cycle limit or a fault of ours.
  kNoAnswer = 3,
};

/// What a command works with.
struct Context {
  Simulator simulator;
  std::ostream& out;
  std::ostream& err;
  /// The width of the terminal behind `err`; 0 if there is none.
  std::size_t terminal_columns = 0;

  Terminal terminal(bool quiet) const { return {out, err, terminal_columns, quiet}; }
};

using Arguments = std::vector<std::string>;

struct Command {
  std::string_view name;
  std::string_view purpose;
  ExitCode (*run)(const Arguments&, const Context&);
};

/// Of a scenario, whether it was simulated or ran on the board.
ExitCode exit_code(const Report& report);

// The commands. Each takes the arguments after its name, and may throw InputError.

/// The one without a name: --scenario and --program.
ExitCode run_command(const Arguments& arguments, const Context& context);
ExitCode list_command(const Arguments& arguments, const Context& context);
ExitCode compare_command(const Arguments& arguments, const Context& context);
ExitCode sweep_command(const Arguments& arguments, const Context& context);
ExitCode report_command(const Arguments& arguments, const Context& context);
ExitCode pe_test_command(const Arguments& arguments, const Context& context);
ExitCode export_command(const Arguments& arguments, const Context& context);
ExitCode decode_command(const Arguments& arguments, const Context& context);
ExitCode cone_command(const Arguments& arguments, const Context& context);
ExitCode flags_command(const Arguments& arguments, const Context& context);
ExitCode doctor_command(const Arguments& arguments, const Context& context);

/// Runs the command that the arguments name, and turns what it throws into a message and an exit code. Only
/// Interrupted passes through.
ExitCode dispatch(const Arguments& arguments, const Context& context);

/// For --help: a line for each command that has a name.
std::string describe_commands();

/// As one word for a shell, on one line.
std::string pasteable_word(std::string_view text);

/// The command line that gives the same results: `arguments`, less those that decide none.
std::string reproducing_command(const Arguments& arguments, const Overrides& overrides = {});

}  // namespace vp
