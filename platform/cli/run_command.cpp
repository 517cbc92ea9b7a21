#include <fmt/core.h>

#include <algorithm>

#include "common/cache_dir.h"
#include "common/data_dir.h"
#include "platform/cli/command.h"
#include "platform/cli/options.h"
#include "platform/experiment/scenario/scenario_runner.h"
#include "platform/experiment/scenario/scenario_saver.h"
#include "platform/guest/build_cache.h"
#include "platform/instruments/snapshot/snapshot.h"
#include "platform/jobs/output_folder.h"
#include "platform/report/report.h"
#include "platform/report/summary.h"
#include "platform/scenario/scenario.h"

namespace vp {
namespace {

constexpr const char* kRunUsage = R"(--scenario NAME|FILE.toml [OPTIONS]
       vp --program FILE [--harts N] [--pe FILE] [OPTIONS]
       vp COMMAND)";

constexpr const char* kRunFooter = R"(
Exit codes:
  0  all went as expected
  1  the guest or an expectation failed, or a model was refuted
  2  the input or the command is wrong
  3  no answer: a hang, the cycle limit or an internal fault

Examples:
  vp --scenario memreg_25pct
  vp --scenario memreg_25pct --set regulator.period=4000 --run contended_regulated
  vp --scenario memreg_25pct --fidelity fast --pe policy.c
  vp --program hello.c)";

struct RunOptions {
  std::vector<std::string> scenarios;
  std::vector<std::string> programs;
  std::optional<unsigned> harts;
  Overrides overrides;
  DebugConfig debug;
  std::optional<std::string> out;
  std::optional<std::string> save;
  std::optional<std::string> save_at;
  std::optional<std::string> restore;
  std::size_t jobs = available_cores();
  bool both_fidelities = false;
  bool hotspots = false;
  bool no_cache = false;
  bool quiet = false;
  bool version = false;
};

void declare_run_options(CommandLine& line, RunOptions& options) {
  Overrides& overrides = options.overrides;
  line.repeated("--scenario", "NAME|FILE", options.scenarios, "Run a built-in scenario, or one from a TOML file");
  line.repeated("--program", "FILE", options.programs,
                "Run an ELF file, or C, C++ or assembly: a file or a quoted glob");
  line.option("--harts", "N", read_integer(options.harts, 1, VP_MAX_CORES),
              "With --program: how many harts start, up to soc.cores (default 1)");
  line.repeated("--pe", "FILE", overrides.firmware,
                "PE firmware (ELF, .bin, or .c files); in a scenario, where there is one");
  line.repeated("--set", "KEY=VALUE", overrides.assignments,
                "Set a key in every run, or runs.NAME.KEY in one; may repeat");
  line.repeated("--run", "NAME", overrides.selected_runs, "Simulate only this run and the baseline; may repeat");
  line.option("--out", "DIR", options.out, "Folder for the results (default out/<scenario or program>)");
  line.option("--max-cycles", "N", overrides.max_cycles, "Stop each run at this cycle; 0 for no limit");
  line.option("--sample", "CYCLES", overrides.sample_cycles, "Write counters.csv, with one row per CYCLES");
  line.option("--profile", "F1,F2", overrides.profile, "Attribute cycles, misses and latency to these functions");
  line.flag("--hotspots", options.hotspots, "Find where the time went: every function, and a flame graph");
  line.option("--jobs", "N", read_integer(options.jobs, 1, kMostJobs), "Runs at once (default: the cores available)");
  line.option("--fidelity", "rtl|fast|both", read_fidelity(overrides, options.both_fidelities),
              "The RTL (default), its C++ twins, or the two compared");
  line.option("--save", "FILE", options.save, "Write a snapshot at --save-at, and end there");
  line.option("--save-at", "CYCLE|SYMBOL", options.save_at, "A cycle, or the first time that a hart gets to a symbol");
  line.option("--restore", "FILE", options.restore, "Start from a snapshot of the same programs");
  declare_debug_options(line, options.debug);
  line.flag("--no-cache", options.no_cache, "Build and simulate also what has not changed");
  line.flag("--quiet", options.quiet, "Print no progress");
  line.flag("--version", options.version, "Print the version");
  line.hint_for_extras("an option takes one value: repeat --set or --run for more");
}

Scenario scenario_to_run(const RunOptions& options) {
  if (!options.scenarios.empty() && !options.programs.empty()) {
    throw InputError("--scenario and --program exclude each other",
                     {.hint = "to run your program in a scenario, use --set core0.program=FILE"});
  }
  if (options.scenarios.size() > 1 || options.programs.size() > 1) {
    throw InputError("there is more than one thing to run", {.hint = "give --scenario or --program only once"});
  }
  if (!options.programs.empty()) return program_scenario(options.programs.front(), options.harts.value_or(1));
  if (options.scenarios.empty()) {
    throw InputError("there is nothing to run",
                     {.notes = {"'vp --help' lists the options"},
                      .hint = "give --scenario NAME or --program FILE; 'vp list' shows the names"});
  }
  if (options.harts) {
    throw InputError("--harts goes only with --program",
                     {.hint = "in a scenario, give each core a program, as in --set core1.program=mm_rw"});
  }
  return read_scenario(find_scenario(options.scenarios.front()));
}

ScenarioRequest request_of(const RunOptions& options, const Arguments& arguments) {
  const Scenario scenario = scenario_to_run(options);
  const auto resolved = [&](const Overrides& overrides) {
    Experiment experiment = resolve(scenario, overrides);
    apply_debug_options(options.debug, overrides.selected_runs, options.both_fidelities, experiment);
    return experiment;
  };
  ScenarioRequest request{.experiment = resolved(options.overrides),
                          .out = options.out.value_or("out/" + scenario.name),
                          .command = reproducing_command(arguments, options.overrides),
                          .jobs = options.jobs};
  if (options.both_fidelities) {
    Overrides on_twins = options.overrides;
    on_twins.fidelity = fidelity_option(Fidelity::kFast, "both");
    request.fast = resolved(on_twins);
  }
  check_expectations(request.experiment);
  return request;
}

void check_snapshot_options(const RunOptions& options) {
  if (options.save.has_value() != options.save_at.has_value())
    throw InputError("--save and --save-at go together", {.hint = "write, for example, --save FILE --save-at main"});
  if (options.save == "" || options.restore == "")
    throw InputError("a snapshot's name cannot be empty", {.hint = "name a file"});
  if (!options.save) return;
  if (options.both_fidelities) {
    throw InputError("--save writes one state for each run, and --fidelity both makes two",
                     {.hint = "save on fast: the RTL can restore that too"});
  }
  const DebugConfig& debug = options.debug;
  if (options.out || debug.is_interactive() || debug.trace || debug.timeline || debug.wave) {
    throw InputError(
        "a run that is saved has no results, so it takes no --out, --console, debugger, trace, timeline or wave",
        {.hint = "give those to the run that restores it"});
  }
}

}  // namespace

ExitCode exit_code(const Report& report) {
  const auto any_run = [runs = simulated_runs(report)](RunStatus status) {
    return std::ranges::any_of(runs, [status](const RunReport& run) { return run.result.status == status; });
  };
  if (!report.faults.empty() || any_run(RunStatus::kHung) || any_run(RunStatus::kLimit)) return ExitCode::kNoAnswer;
  const bool unmet = std::ranges::count(report.expectations, Verdict::kFailed, &ExpectationReport::verdict) != 0;
  const bool refuted = std::ranges::any_of(report.validations, &ValidationReport::refuted);
  return unmet || refuted || any_run(RunStatus::kFailed) ? ExitCode::kAnswerIsNo : ExitCode::kOk;
}

ExitCode run_command(const Arguments& arguments, const Context& context) {
  CommandLine line("vp", kRunUsage,
                   "A cycle-level virtual platform of a quad-core CVA6 SoC with a central performance monitor.",
                   "Commands:\n" + describe_commands() + kRunFooter);
  RunOptions options;
  declare_run_options(line, options);
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;
  if (options.hotspots) options.overrides.assignments.emplace_back("hotspots.enabled=true");
  if (options.version) {
    context.out << fmt::format("vp {}\n", version());
    return ExitCode::kOk;
  }
  check_snapshot_options(options);
  if (options.restore)
    options.overrides.assignments.push_back(fmt::format("{}=\"{}\"", snapshot::kFileKey, *options.restore));
  options.overrides.has_rtl = context.simulator.has_rtl;
  reuse_builds(!options.no_cache);
  const ScenarioRequest request = request_of(options, arguments);
  // Progress would write over the lines of a log.
  const Terminal terminal = context.terminal(options.quiet || !options.debug.log.empty());
  if (options.save) {
    const RunStatus status = save_scenario(request, *options.save_at, *options.save, context.simulator, terminal);
    if (status == RunStatus::kFinished) return ExitCode::kOk;
    return status == RunStatus::kFailed ? ExitCode::kAnswerIsNo : ExitCode::kNoAnswer;
  }
  const Report report =
      run_scenario(request, context.simulator, RunStore(cache_dir("runs"), !options.no_cache), terminal);

  context.out << summary(report) << std::flush;
  print_notices(skip_notices(report), context.err);
  print_problems(report, context.err);
  if (!options.quiet) {
    context.err << fmt::format("Results are in {}\nThe report is {}\n", request.out.string(),
                               (request.out / kReportFile).string());
  }
  return exit_code(report);
}

}  // namespace vp
