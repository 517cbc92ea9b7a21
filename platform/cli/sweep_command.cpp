#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/cache_dir.h"
#include "common/data_dir.h"
#include "common/text.h"
#include "platform/cli/command.h"
#include "platform/cli/options.h"
#include "platform/experiment/executor.h"
#include "platform/experiment/slurm/client.h"
#include "platform/experiment/slurm/executor.h"
#include "platform/experiment/sweep/sweep_output.h"
#include "platform/guest/build_cache.h"
#include "platform/instruments/host/output_files.h"
#include "platform/jobs/output_folder.h"
#include "platform/report/page/report_page.h"
#include "platform/scenario/scenario.h"

namespace vp {
namespace {

constexpr std::string_view kSweepTableFile = "sweep.csv";

constexpr const char* kSweepFooter = R"(Examples:
  vp sweep periods.toml --fidelity fast
  vp sweep periods.toml --fidelity both --only regulator.period=2000
  vp sweep periods.toml --max-slowdown 1.2
  vp sweep periods.toml --max-missed-deadlines 0
  vp sweep periods.toml --executor slurm --slurm partition=short)";

struct SweepOptions {
  std::string sweep;
  sweep::Changes changes;
  std::optional<std::string> out;
  std::optional<std::string> cache;
  std::optional<std::size_t> jobs;
  std::optional<double> timeout_seconds;
  std::string executor;
  slurm::Options slurm;
  bool dry_run = false;
  bool no_cache = false;
  bool quiet = false;
};

void declare_sweep_options(CommandLine& line, SweepOptions& options) {
  static constexpr ValueSpec kPositive = positive_up_to(1'000'000'000);
  static constexpr std::array<std::string_view, 2> kExecutors = {"local", "slurm"};
  const auto read_timeout = [&seconds = options.timeout_seconds](const std::string& option, const std::string& text) {
    seconds = text == "0" ? 0 : std::get<double>(kPositive.parse(option, text, {}));
  };
  const auto read_sbatch = [&options](const std::string& /*option*/, const std::string& text) {
    if (const std::optional<std::string> option = slurm::sbatch_option(text)) options.slurm.sbatch.push_back(*option);
  };
  sweep::Changes& changes = options.changes;
  line.argument("SWEEP", options.sweep, "A TOML file, or a name that 'vp list' shows");
  line.option("--fidelity", "rtl|fast|both", read_fidelity(changes.overrides, changes.both_fidelities),
              "The RTL, its C++ twins, or each point on both");
  line.repeated("--set", "KEY=VALUE", changes.overrides.assignments, "Set a key at every point; may repeat");
  line.repeated("--pe", "FILE", changes.overrides.firmware,
                "PE firmware for the points that have firmware; may repeat");
  line.option("--max-cycles", "N", changes.overrides.max_cycles, "Stop each run at this cycle; 0 for no limit");
  line.repeated("--only", "AXIS=V1,V2", changes.only, "Keep only these values of an axis; may repeat");
  line.option("--max-slowdown", "X", read_checked<double>(changes.max_slowdown, kPositive),
              "Search the largest share for the other cores within this");
  line.option("--max-missed-deadlines", "N", read_integer(changes.max_missed_deadlines, 0, UINT32_MAX),
              "The same, for the tasks' missed deadlines");
  line.flag("--dry-run", options.dry_run, "Check and list the points, and simulate nothing");
  line.option("--out", "DIR", options.out, "Folder for the results (default out/<sweep>)");
  line.option("--jobs", "N", read_integer(options.jobs, 1, kMostJobs),
              "Runs at once (default: the cores available, or all that Slurm gives)");
  line.option("--timeout", "SECONDS", read_timeout, "Give up a run after this long (default 3600); 0 for never");
  line.option("--cache", "DIR", options.cache, "Folder of the cache (default ~/.cache/apmu-vp/runs)");
  line.flag("--no-cache", options.no_cache, "Build and simulate also what the cache has");
  line.flag("--quiet", options.quiet, "Print no progress");
  line.option("--executor", "local|slurm",
              read_checked<std::string>(options.executor, {.type = Type::kChoice, .choices = kExecutors}),
              "This machine (default), or Slurm job arrays");
  line.option("--slurm", "NAME=VALUE", read_sbatch, "An option for sbatch, such as partition=short; may repeat");
  line.option("--array-size", "N", read_integer(options.slurm.array_size, 1, kMostJobs),
              "Most jobs in one array (default: the cluster's limit)");
  line.option("--retries", "N", read_integer(options.slurm.retries, 0, 100),
              "How often a lost job is submitted again (default 2)");
}

RunStore open_store(const SweepOptions& options, Progress& progress) {
  RunStore store(options.cache ? std::filesystem::path(*options.cache) : cache_dir("runs"), !options.no_cache);
  const std::optional<std::string> trouble = options.dry_run ? std::nullopt : store.open();
  if (!trouble) return store;
  const std::string cause =
      fmt::format("cannot write to the cache {}: {}", in_quotes(store.folder().string()), *trouble);
  if (options.cache) throw InputError(cause, {.hint = "give --cache a folder that you can write to"});
  progress.notice(cause + "; without --cache DIR, this sweep cannot resume");
  return store;
}

Executor executor_for(const SweepOptions& options, const sweep::Sweep& sweep, const Simulator& simulator,
                      const RunStore& store, const OutputFolder& folder, const StopSignals& signals) {
  const double timeout = options.timeout_seconds.value_or(sweep.timeout_seconds);
  if (options.executor != "slurm") {
    return local_executor(simulator, store, {options.jobs.value_or(available_cores()), timeout, folder.staging()},
                          signals);
  }
  slurm::Options slurm = options.slurm;
  slurm.job_name = "vp-" + printable(sweep.name, 60);
  slurm.jobs = options.jobs;
  slurm.timeout_seconds = timeout;
  slurm.program = program_file();
  slurm.folder = std::filesystem::absolute(folder.staging());
  return slurm::executor(store, slurm, signals);
}

ExitCode sweep_exit_code(const sweep::SweepRunner& runner, const sweep::SweepTable& table) {
  bool is_no = std::ranges::any_of(table.expectations, [](const auto& checked) { return !checked.failures.empty(); });
  for (const sweep::Trial& trial : runner.trials()) {
    for (const Task* run : {trial.run, trial.baseline}) {
      if (run == nullptr || run->finished()) continue;
      if (!run->result || run->result->status != RunStatus::kFailed) return ExitCode::kNoAnswer;
      is_no = true;
    }
  }
  is_no = is_no || std::ranges::any_of(runner.searches(), [](const auto& search) { return !search.answer(); });
  return is_no ? ExitCode::kAnswerIsNo : ExitCode::kOk;
}

/// Each row of the table whose guests wrote files gets a folder for them. Returns the names of those.
std::vector<std::string> stage_outputs(const sweep::SweepRunner& runner, const RunStore& store,
                                       const OutputFolder& folder, std::ostream& err) {
  std::vector<std::string> rows;
  bool has_all = true;
  for (std::size_t index = 0; index < runner.trials().size(); ++index) {
    const Task& run = *runner.trials()[index].run;
    if (!run.result || output_files_of(*run.result).empty()) continue;
    const std::filesystem::path staged = folder.staging_folder(rows.emplace_back(fmt::format("row-{}", index + 1)));
    std::filesystem::create_directory(staged);
    has_all &= store.copy_outputs(run, staged);
  }
  // Publishing an empty folder takes away what an earlier sweep left in that row.
  for (const auto& entry : std::filesystem::directory_iterator(folder.staging().parent_path())) {
    const std::string name = entry.path().filename();
    const bool is_row = name.starts_with("row-") && name.find_first_not_of("0123456789", 4) == std::string::npos;
    if (is_row && folder.has_published(name) && std::ranges::count(rows, name) == 0)
      std::filesystem::create_directory(folder.staging_folder(rows.emplace_back(name)));
  }
  if (!has_all)
    print_notices({"some output files are lost, since the cache could not take them; set VP_CACHE_DIR"}, err);
  return rows;
}

ExitCode run_sweep(const SweepOptions& options, const std::string& command, const Context& context) {
  const sweep::SweepPoints points(sweep::read_sweep(find_sweep(options.sweep)), options.changes);
  sweep::SweepProgress progress(context.terminal(options.quiet));
  const RunStore store = open_store(options, progress);
  sweep::SweepRunner runner(points, context.simulator.make_preparer(), store, progress);
  progress.make_way();
  print_notices(runner.notices(), context.err);
  if (options.dry_run) {
    context.out << sweep::listing(runner) << sweep::work_ahead(runner);
    return ExitCode::kOk;
  }

  const std::filesystem::path out = options.out.value_or("out/" + points.sweep().name);
  sweep::SweepTable table;
  {
    const StopSignals signals;
    OutputFolder folder(out, {}, {kSweepTableFile});
    if (!options.quiet) context.err << sweep::work_ahead(runner) << std::flush;
    runner.simulate(executor_for(options, points.sweep(), context.simulator, store, folder, signals));
    table = sweep::make_table(runner, command);
    const ReportPage page = guarded_page([&table] { return sweep::sweep_page(table); });
    print_notices(page.notices, context.err);
    folder.stage(kSweepTableFile, sweep::table_csv(table));
    folder.stage(kReportFile, page.html);
    sweep::write_results(folder.staging() / kResultsFile, runner, table);
    const std::vector<std::string> rows = stage_outputs(runner, store, folder, context.err);
    signals.check();
    folder.publish(rows);
  }
  store.prune();
  context.out << sweep::summary(table, points.sweep().columns) << std::flush;
  context.err << sweep::problems(table);
  if (!options.quiet) {
    context.err << fmt::format("The table is {}\nThe report is {}\n", (out / kSweepTableFile).string(),
                               (out / kReportFile).string());
  }
  return sweep_exit_code(runner, table);
}

}  // namespace

ExitCode sweep_command(const Arguments& arguments, const Context& context) {
  if (arguments.size() == 2 && arguments.front() == slurm::kTaskOption) {
    slurm::serve_task(arguments.back(), context.simulator, context.terminal(/*quiet=*/true));
    return ExitCode::kOk;
  }
  CommandLine line("vp sweep", "NAME|FILE.toml [OPTIONS]",
                   "Simulates every combination of a file's axes, and writes sweep.csv, results.json and a report.",
                   kSweepFooter);
  SweepOptions options;
  declare_sweep_options(line, options);
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;
  if (options.executor != "slurm" && (line.has("--slurm") || line.has("--array-size") || line.has("--retries"))) {
    throw InputError("--slurm, --array-size and --retries are for Slurm", {.hint = "add --executor slurm"});
  }
  reuse_builds(!options.no_cache);
  options.changes.overrides.has_rtl = context.simulator.has_rtl;

  // The sweep's name may follow any option, and would go with it.
  Arguments decisive = arguments;
  decisive.erase(std::ranges::find(decisive, options.sweep));
  decisive.insert(decisive.begin(), {"sweep", options.sweep});
  return run_sweep(options, reproducing_command(decisive, options.changes.overrides), context);
}

}  // namespace vp
