#include <fmt/core.h>

#include <array>
#include <system_error>

#include "common/input_error.h"
#include "common/stop_signals.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/cli/command.h"
#include "platform/instruments/plugins/load.h"

namespace vp {
namespace {

constexpr std::array kCommands = {
    Command{"list", "Show the built-in scenarios, sweeps, programs and firmware", list_command},
    Command{"compare", "Show what moved between two results, and fail on a regression", compare_command},
    Command{"sweep", "Cross the axes of a file, or search for a budget", sweep_command},
    Command{"report", "Write a folder's report.html again", report_command},
    Command{"pe-test", "Test firmware on scripted or recorded events, with no cores", pe_test_command},
    Command{"export", "Write a run's firmware, a loader and an example for the board", export_command},
    Command{"decode", "Turn what the board printed into results and a report", decode_command},
    Command{"cone", "Test counter data against a model of the hardware", cone_command},
    Command{"flags", "Print the compiler's and linker's flags for a build of your own", flags_command},
    Command{"doctor", "Try the tools that vp needs, and name what is missing", doctor_command},
};

// Before any file is read, which may name another library. The last --set wins.
void load_plugins_set_in(const Arguments& arguments) {
  for (std::size_t index = arguments.size(); index-- > 0;) {
    std::string_view assignment = arguments[index];
    if (assignment.starts_with("--set=")) {
      assignment.remove_prefix(assignment.find('=') + 1);
    } else if (index == 0 || arguments[index - 1] != "--set") {
      continue;
    }
    const std::size_t equals = assignment.find('=');
    const auto plugin = plugin_of_library_key(trim(assignment.substr(0, equals)));
    if (!plugin || equals == std::string_view::npos) continue;
    const Origin origin{.option = fmt::format("--set {}", assignment)};
    load_plugin(*plugin, std::get<std::string>(kLibrary.parse("library", assignment.substr(equals + 1), origin)),
                origin);
  }
}

ExitCode run_named_command(const Arguments& arguments, const Context& context) {
  if (arguments.empty() || arguments.front() == "help") return run_command({"--help"}, context);
  const std::string& word = arguments.front();
  if (word.starts_with('-')) return run_command(arguments, context);

  std::vector<std::string> names;
  for (const Command& command : kCommands) {
    if (command.name == word) return command.run({arguments.begin() + 1, arguments.end()}, context);
    names.emplace_back(command.name);
  }
  throw InputError("unknown command " + in_quotes(word),
                   {.notes = {"the commands are: " + name_list(names)},
                    .hint = "to run a scenario or a program, put --scenario or --program in front of it"});
}

}  // namespace

ExitCode dispatch(const Arguments& arguments, const Context& context) {
  try {
    load_plugins_set_in(arguments);
    const ExitCode code = run_named_command(arguments, context);
    if (context.out.flush()) return code;
    context.err << "vp: error: cannot write to standard output\n";
  } catch (const Interrupted&) {
    throw;
  } catch (const InputError& error) {
    context.err << format_error(error);
    return ExitCode::kBadInput;
  } catch (const std::system_error& error) {
    context.err << fmt::format("vp: error: {}\n", error.what());
  } catch (const std::exception& error) {
    context.err << fmt::format("vp: internal error: {}\n", error.what());
  }
  return ExitCode::kNoAnswer;
}

std::string describe_commands() {
  std::string text;
  for (const Command& command : kCommands) text += fmt::format("  {:<26}{}\n", command.name, command.purpose);
  return text;
}

}  // namespace vp
