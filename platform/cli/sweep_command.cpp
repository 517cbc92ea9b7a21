#include <fmt/core.h>

#include <algorithm>

#include "common/cache_dir.h"
#include "common/counted.h"
#include "common/data_dir.h"
#include "common/format_error.h"
#include "common/output_file.h"
#include "common/text.h"
#include "platform/cli/command.h"
#include "platform/cli/reproduce.h"
#include "platform/cli/sweep_options.h"
#include "platform/experiment/sweep/local_executor.h"
#include "platform/experiment/sweep/sheets.h"
#include "platform/experiment/sweep/slurm_task.h"
#include "platform/experiment/sweep/sweep_json.h"
#include "platform/experiment/sweep/sweep_page.h"
#include "platform/experiment/sweep/sweep_summary.h"
#include "platform/guest/build_cache.h"
#include "platform/jobs/output_folder.h"
#include "platform/report/page/report_page.h"
#include "platform/scenario/catalog.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

constexpr std::string_view kSweepTableFile = "sweep.csv";

sweep::RunCache open_run_cache(const SweepOptions& options, sweep::SweepProgress& progress) {
  sweep::RunCache cache(options.cache ? std::filesystem::path(*options.cache) : cache_dir("runs"), !options.no_cache);
  const std::optional<std::string> trouble = options.dry_run ? std::nullopt : cache.open();
  if (!trouble) return cache;
  const std::string cause =
      fmt::format("cannot write to the cache {}: {}", in_quotes(cache.folder().string()), *trouble);
  if (options.cache) throw InputError(cause, {.hint = "give --cache a folder that you can write to"});
  progress.notice(cause + "; without --cache DIR, this sweep cannot resume");
  return cache;
}

sweep::Executor executor_for(const SweepOptions& options, const sweep::Sweep& sweep, const sweep::Engine& engine,
                             const sweep::RunCache& cache, const OutputFolder& folder, const StopSignals& signals) {
  const double timeout = options.timeout_seconds.value_or(sweep.timeout_seconds);
  if (!options.slurm) {
    return sweep::local_executor(engine, cache, {options.jobs.value_or(available_cores()), timeout, folder.staging()},
                                 signals);
  }
  sweep::SlurmOptions slurm = *options.slurm;
  slurm.job_name = "vp-" + printable(sweep.name, 60);
  slurm.jobs = options.jobs;
  slurm.timeout_seconds = timeout;
  slurm.program = program_file();
  slurm.folder = std::filesystem::absolute(folder.staging());
  return sweep::slurm_executor(cache, slurm, signals);
}

// The table is worth having without its plots.
ReportPage page_of_sweep(const sweep::SweepTable& table) {
  try {
    return {sweep::sweep_page(table)};
  } catch (const InputError& error) {
    return page_without_report(format_error(error));
  }
}

void stage_sweep(const OutputFolder& folder, const sweep::Study& study, const sweep::SweepTable& table,
                 std::ostream& err) {
  const ReportPage page = page_of_sweep(table);
  for (const std::string& notice : page.notices) err << fmt::format("vp: notice: {}\n", notice);
  for (const auto& [name, text] : {std::pair(kSweepTableFile, sweep::table_csv(table)), {kReportFile, page.html}}) {
    OutputFile file(folder.staging() / name);
    file.write(text);
    file.close();
  }
  sweep::write_results(folder.staging() / kResultsFile, study, table);
}

std::string work_line(const sweep::Grid& grid, const sweep::RunBook& book, const char* rest) {
  return fmt::format("{}; {} with the baselines: {} in the cache, {} {}\n", counted(grid.size(), "point"),
                     counted(book.size(), "distinct run"), with_commas(book.cached()),
                     with_commas(book.size() - book.cached()), rest);
}

ExitCode sweep_exit_code(const sweep::Study& study, const sweep::SweepTable& table) {
  bool is_no = std::ranges::any_of(table.expectations, [](const auto& checked) { return !checked.failures.empty(); });
  for (const sweep::Trial& trial : study.trials()) {
    for (const sweep::BookedRun* run : {trial.run, trial.baseline}) {
      if (run == nullptr || run->finished()) continue;
      if (!run->result || run->result->status != RunStatus::kFailed) return ExitCode::kNoAnswer;
      is_no = true;
    }
  }
  is_no = is_no || std::ranges::any_of(study.searches(), [](const auto& search) { return !search.answer(); });
  return is_no ? ExitCode::kAnswerIsNo : ExitCode::kOk;
}

ExitCode run_sweep(const SweepOptions& options, const std::string& command, const sweep::Engine& engine,
                   const Context& context) {
  const sweep::Grid grid(sweep::read_sweep(find_sweep(options.sweep)), options.changes);
  sweep::SweepProgress progress(context.err, context.terminal_columns, options.quiet);
  const sweep::RunCache cache = open_run_cache(options, progress);
  sweep::RunBook book(engine, cache);
  sweep::Study study(grid, book, progress);
  for (const std::string& notice : study.notices()) progress.notice(notice);
  progress.erase();
  const char* to_do = grid.sweep().search ? "to simulate before bisection" : "to simulate";
  if (options.dry_run) {
    context.out << sweep::listing(study) << work_line(grid, book, to_do);
    return ExitCode::kOk;
  }

  const std::filesystem::path out = options.out.value_or("out/" + grid.sweep().name);
  sweep::SweepTable table;
  {
    const StopSignals signals;
    OutputFolder folder(out, {}, {kSweepTableFile});
    if (!options.quiet) context.err << work_line(grid, book, to_do) << std::flush;
    if (grid.resolve(0).fidelity() != to_string(Fidelity::kFast)) progress.advise_fast();
    study.simulate(executor_for(options, grid.sweep(), engine, cache, folder, signals));
    progress.erase();
    table = sweep::make_table(study, command);
    stage_sweep(folder, study, table, context.err);
    signals.check();
    folder.publish_staged({kSweepTableFile, kReportFile, kResultsFile});
  }
  cache.prune();
  context.out << sweep::summary(table, grid.sweep().columns) << std::flush;
  context.err << sweep::problems(table);
  if (!options.quiet) {
    context.err << fmt::format("The table is {}\nThe report is {}\n", (out / kSweepTableFile).string(),
                               (out / kReportFile).string());
  }
  return sweep_exit_code(study, table);
}

}  // namespace

ExitCode sweep_command(const Arguments& arguments, const Context& context) {
  const sweep::Engine engine{context.simulator.make_preparer(), context.simulator.simulate};
  if (arguments.size() == 2 && arguments.front() == sweep::kTaskOption) {
    sweep::serve_task(arguments.back(), engine);
    return ExitCode::kOk;
  }
  std::optional<SweepOptions> options = parse_sweep_options(arguments, context.out);
  if (!options) return ExitCode::kOk;
  BuildCache::set_answers(!options->no_cache);
  Overrides& overrides = options->changes.overrides;
  overrides.has_rtl = context.simulator.has_rtl;

  // The sweep's name may follow any option, and would go with it.
  Arguments decisive = arguments;
  decisive.erase(std::ranges::find(decisive, options->sweep));
  decisive.insert(decisive.begin(), {"sweep", options->sweep});
  const bool needs_fidelity = !overrides.has_rtl && !overrides.fidelity;
  return run_sweep(*options, reproducing_command(decisive) + (needs_fidelity ? " --fidelity fast" : ""), engine,
                   context);
}

}  // namespace vp
