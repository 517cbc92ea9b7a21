#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "common/exit_code.h"
#include "platform/experiment/progress.h"

namespace vp {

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
ExitCode doctor_command(const Arguments& arguments, const Context& context);

}  // namespace vp
