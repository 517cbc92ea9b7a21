#include "platform/cli/sweep_options.h"

#include <array>

#include "common/command_line.h"
#include "platform/cli/run_options.h"
#include "platform/experiment/sweep/slurm_client.h"

namespace vp {
namespace {

constexpr const char* kSweepExamples =
    "Examples:\n"
    "  vp sweep periods.toml --fidelity fast\n"
    "  vp sweep periods.toml --fidelity both --only regulator.period=2000\n"
    "  vp sweep periods.toml --max-slowdown 1.2\n"
    "  vp sweep periods.toml --executor slurm --slurm partition=short";

/// Options that still have to be checked, as they were typed.
struct SweepWords {
  std::optional<std::string> fidelity;
  std::optional<std::string> max_slowdown;
  std::optional<std::string> jobs;
  std::optional<std::string> timeout;
  std::optional<std::string> executor;
  std::optional<std::string> array_size;
  std::optional<std::string> retries;
  std::vector<std::string> sbatch;
};

void declare_sweep_options(CommandLine& line, SweepOptions& options, SweepWords& words) {
  Overrides& overrides = options.changes.overrides;
  line.argument("SWEEP", options.sweep, "A TOML file, or a name that 'vp list' shows");
  line.option("--fidelity", "rtl|fast|both", words.fidelity, "The RTL, its C++ twins, or each point on both");
  line.repeated("--set", "KEY=VALUE", overrides.assignments, "Set a key at every point; may repeat");
  line.repeated("--pe", "FILE", overrides.firmware, "PE firmware for the points that have firmware; may repeat");
  line.option("--max-cycles", "N", overrides.max_cycles, "Stop each run at this cycle; 0 for no limit");
  line.repeated("--only", "AXIS=V1,V2", options.changes.only, "Keep only these values of an axis; may repeat");
  line.option("--max-slowdown", "X", words.max_slowdown, "Search the largest share for the other cores within this");
  line.flag("--dry-run", options.dry_run, "Check and list the points, and simulate nothing");
  line.option("--out", "DIR", options.out, "Folder for the results (default out/<sweep>)");
  line.option("--jobs", "N", words.jobs, "Runs at once (default: the cores available, or all that Slurm gives)");
  line.option("--timeout", "SECONDS", words.timeout, "Give up a run after this long (default 3600); 0 for never");
  line.option("--cache", "DIR", options.cache, "Folder of the cache (default ~/.cache/apmu-vp/runs)");
  line.flag("--no-cache", options.no_cache, "Build and simulate also what the cache has");
  line.flag("--quiet", options.quiet, "Print no progress");
  line.option("--executor", "local|slurm", words.executor, "This machine (default), or Slurm job arrays");
  line.repeated("--slurm", "NAME=VALUE", words.sbatch, "An option for sbatch, such as partition=short; may repeat");
  line.option("--array-size", "N", words.array_size, "Most jobs in one array (default: the cluster's limit)");
  line.option("--retries", "N", words.retries, "How often a lost job is submitted again (default 2)");
}

template <typename Number>
std::optional<Number> parsed(std::string_view option, const std::optional<std::string>& text, const ValueSpec& domain) {
  if (!text) return std::nullopt;
  return std::get<Number>(domain.parse(option, *text, {}));
}

std::optional<sweep::SlurmOptions> parse_executor(const SweepWords& words) {
  static constexpr std::array<std::string_view, 2> kExecutors = {"local", "slurm"};
  if (parsed<std::string>("--executor", words.executor, {.type = Type::kChoice, .choices = kExecutors}) != "slurm") {
    if (words.sbatch.empty() && !words.array_size && !words.retries) return std::nullopt;
    throw InputError("--slurm, --array-size and --retries are for Slurm", {.hint = "add --executor slurm"});
  }
  sweep::SlurmOptions slurm;
  for (const std::string& given : words.sbatch) {
    if (const std::optional<std::string> option = sweep::sbatch_option(given)) slurm.sbatch.push_back(*option);
  }
  slurm.array_size = parsed<std::int64_t>("--array-size", words.array_size, integers(1, sweep::kMaxRuns));
  slurm.retries = parsed<std::int64_t>("--retries", words.retries, integers(0, 100)).value_or(slurm.retries);
  return slurm;
}

}  // namespace

std::optional<SweepOptions> parse_sweep_options(const Arguments& arguments, std::ostream& out) {
  constexpr std::int64_t kLargest = 1'000'000'000;
  CommandLine line("sweep", "NAME|FILE.toml [OPTIONS]",
                   "Simulates every combination of a file's axes, and writes sweep.csv, results.json and a report.",
                   kSweepExamples, "vp");
  SweepOptions options;
  SweepWords words;
  declare_sweep_options(line, options, words);
  if (!line.parse(arguments, out)) return std::nullopt;

  if (words.fidelity)
    options.changes.both_fidelities = parse_fidelity_option(*words.fidelity, options.changes.overrides);
  options.changes.max_slowdown = parsed<double>("--max-slowdown", words.max_slowdown, positive_up_to(kLargest));
  options.jobs = parsed<std::int64_t>("--jobs", words.jobs, integers(1, sweep::kMaxRuns));
  options.timeout_seconds =
      words.timeout == "0" ? 0 : parsed<double>("--timeout", words.timeout, positive_up_to(kLargest));
  options.slurm = parse_executor(words);
  return options;
}

}  // namespace vp
