#include <fmt/format.h>

#include "common/command_line.h"
#include "common/suggest.h"
#include "platform/cli/command.h"
#include "platform/experiment/sweep/sweep.h"
#include "platform/scenario/scenario.h"

namespace vp {

ExitCode list_command(const Arguments& arguments, const Context& context) {
  CommandLine line("vp list", "", "Shows the built-in scenarios, sweeps, programs and firmware.");
  line.hint_for_extras("'vp list' takes no arguments");
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;

  context.out << "Scenarios (--scenario NAME)\n";
  for (const std::filesystem::path& file : built_in_scenarios()) {
    const Scenario scenario = read_scenario(file);
    context.out << fmt::format("  {:<14}  {}\n  {:<14}  runs: {}\n", scenario.name, scenario.description, "",
                               name_list(scenario.run_names()));
  }
  context.out << "\nSweeps (vp sweep NAME)\n";
  for (const std::filesystem::path& file : built_in_sweeps()) {
    const sweep::Sweep sweep = sweep::read_sweep(file);
    context.out << fmt::format("  {:<21}  {}\n", sweep.name, sweep.description);
  }
  context.out << fmt::format("\nPrograms (coreN.program)\n  {}\n", fmt::join(built_in_programs(), ", "))
              << fmt::format("\nFirmware (pe.firmware, --pe)\n  {}\n", fmt::join(built_in_firmware(), ", "));
  return ExitCode::kOk;
}

}  // namespace vp
