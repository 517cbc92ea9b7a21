#include <fmt/core.h>

#include "common/command_line.h"
#include "common/suggest.h"
#include "common/whole_file.h"
#include "platform/board/bundle.h"
#include "platform/cli/command.h"
#include "platform/experiment/declarations.h"
#include "platform/scenario/fidelity.h"
#include "platform/scenario/scenario.h"

namespace vp {
namespace {

struct ExportOptions {
  std::optional<std::string> scenario;
  std::optional<std::string> run;
  std::optional<std::string> out;
  Overrides overrides;
  bool no_recorder = false;
};

std::string only_run(const Scenario& scenario) {
  if (scenario.runs.size() == 1) return scenario.runs.front().name;
  throw InputError(
      "a bundle holds one run, and the scenario has several",
      {.notes = {"the runs are: " + name_list(scenario.run_names())}, .hint = "choose one with --run NAME"});
}

void write_bundle(const std::filesystem::path& folder, const std::map<std::string, std::string>& files) {
  std::error_code error;
  const bool is_bundle = std::filesystem::exists(folder / board::kBundleSource, error);
  if (!is_bundle && std::filesystem::exists(folder, error) &&
      !(std::filesystem::is_directory(folder, error) && std::filesystem::is_empty(folder, error))) {
    throw InputError("this is neither an empty folder nor an earlier bundle, so files could be overwritten",
                     {.where = folder.string(), .hint = "give --out a new folder"});
  }
  // First, so that a folder that was left half written can be used again.
  write_with_folders(folder / board::kBundleSource, files.at(std::string(board::kBundleSource)));
  for (const auto& [name, content] : files) {
    if (name != board::kBundleSource) write_with_folders(folder / name, content);
  }
}

}  // namespace

ExitCode export_command(const Arguments& arguments, const Context& context) {
  ExportOptions options;
  CommandLine line("vp export", "--scenario NAME|FILE [--run NAME] [OPTIONS]",
                   "Writes one run's firmware, a loader and an example, to build for the board without vp.",
                   "Example:\n  vp export --scenario memreg_25pct --run contended_regulated --out bundle");
  line.option("--scenario", "NAME|FILE", options.scenario, "A built-in scenario, or one from a TOML file");
  line.option("--run", "NAME", options.run, "Which of its runs, if it has several");
  line.option("--out", "DIR", options.out, "Folder for the bundle (default out/<scenario>-<run>-bundle)");
  line.repeated("--pe", "FILE", options.overrides.firmware, "PE firmware, in place of the run's; may repeat");
  line.repeated("--set", "KEY=VALUE", options.overrides.assignments, "Set a key; may repeat");
  line.option("--sample", "CYCLES", options.overrides.sample_cycles, "Sample counters on the PE; 0 for none");
  line.option("--profile", "F1,F2", options.overrides.profile, "Attribute events to these functions");
  line.flag("--no-recorder", options.no_recorder, "Leave out the component that records polls and samples");
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;
  if (!options.scenario) {
    throw InputError("there is nothing to export", {.hint = "give --scenario NAME; 'vp list' shows the names"});
  }

  const Scenario scenario = read_scenario(find_scenario(*options.scenario));
  const std::string run = options.run ? *options.run : only_run(scenario);
  options.overrides.selected_runs = {run};
  // Nothing is simulated, and this form accepts every key.
  options.overrides.fidelity = fidelity_option(Fidelity::kFast, "fast");
  Experiment experiment = resolve(scenario, options.overrides);
  std::erase_if(experiment.runs, [&run](const ResolvedRun& other) { return other.name != run; });

  const board::Bundle bundle = board::plan_bundle(experiment.scenario, experiment.runs.front(), !options.no_recorder);
  print_notices(experiment.notices, context.err);
  print_notices(bundle.prepared.notices, context.err);
  print_notices(check_declarations(experiment, {bundle.prepared}), context.err);
  Arguments typed = {"export"};
  typed.insert(typed.end(), arguments.begin(), arguments.end());
  const std::string folder = options.out.value_or(fmt::format("out/{}-{}-bundle", scenario.name, run));
  write_bundle(folder, board::bundle_files(bundle, reproducing_command(typed)));

  if (!bundle.prepared.build_report.empty()) context.out << bundle.prepared.build_report << '\n';
  for (const std::string& capacity : bundle.capacities) context.out << capacity << '\n';
  context.out << fmt::format("The bundle is in {}. Build it with: make -C {}\n", folder, pasteable_word(folder));
  return ExitCode::kOk;
}

}  // namespace vp
