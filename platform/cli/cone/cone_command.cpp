#include <fmt/core.h>

#include <array>

#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/cli/command.h"
#include "platform/cli/cone/subcommands.h"

namespace vp {
namespace {

constexpr std::array kSubcommands = {
    Command{"constraints", "List the equalities and inequalities that a model implies", cone::constraints_command},
    Command{"check", "Say whether counter data refute a model, and which constraint broke", cone::check_command},
    Command{"explore", "Find the smallest sets of a family's features that fit the data", cone::explore_command},
    Command{"draw", "Draw a model's decision diagram, as Graphviz or as SVG", cone::draw_command},
};

void print_cone_help(std::ostream& out) {
  out << "Tests counter data against models of the hardware, written in FDL.\n\n"
         "Usage: vp cone COMMAND MODEL ...\n\nCommands:\n";
  for (const Command& subcommand : kSubcommands) {
    out << fmt::format("  {:<14}{}\n", subcommand.name, subcommand.purpose);
  }
  out << "\nMODEL is a file, or the name of a built-in model. 'vp cone COMMAND --help' lists a command's options.\n";
}

}  // namespace

ExitCode cone_command(const Arguments& arguments, const Context& context) {
  const std::string word = arguments.empty() ? "help" : arguments.front();
  if (word == "help" || word == "--help" || word == "-h") {
    print_cone_help(context.out);
    return ExitCode::kOk;
  }
  std::vector<std::string> names;
  for (const Command& subcommand : kSubcommands) {
    if (subcommand.name == word) return subcommand.run({arguments.begin() + 1, arguments.end()}, context);
    names.emplace_back(subcommand.name);
  }
  throw InputError("'vp cone' has no command " + in_quotes(word),
                   {.notes = {"its commands are: " + name_list(names)}, .hint = did_you_mean(word, names)});
}

}  // namespace vp
