#include "platform/cli/run_options.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <memory>

#include "common/job_pool.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/cli/debug_options.h"
#include "platform/cli/dispatch.h"
#include "platform/report/version.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

constexpr const char* kSeeHelp = "'vp --help' lists the options";

class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() { column_width(28); }

  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return "\nUsage: vp --scenario NAME|FILE.toml [OPTIONS]\n"
           "       vp --program FILE [--harts N] [--pe FILE] [OPTIONS]\n"
           "       vp COMMAND\n";
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_items_expected_max() == 0 ? "" : " " + option->get_type_name();
  }
};

std::string help_footer() {
  return "Commands:\n" + describe_commands() +
         "\nExit codes:\n"
         "  0  all went as expected\n"
         "  1  the guest or an expectation failed, or a model was refuted\n"
         "  2  the input or the command is wrong\n"
         "  3  no answer: a hang, the cycle limit or an internal fault\n"
         "\nExamples:\n"
         "  vp --scenario memreg_25pct\n"
         "  vp --scenario memreg_25pct --set regulator.period=4000 --run contended_regulated\n"
         "  vp --scenario memreg_25pct --fidelity fast --pe policy.c\n"
         "  vp --program hello.c";
}

/// Options that still have to be checked, as they were typed.
struct Unchecked {
  std::optional<std::string> harts;
  std::optional<std::string> jobs;
  std::optional<std::string> fidelity;
  std::optional<std::string> gdb;
  std::optional<std::string> gdb_pe;
  std::optional<std::string> trace;
  std::optional<std::string> timeline;
  std::optional<std::string> wave;
};

void declare_options(CLI::App& app, RunOptions& options, Unchecked& unchecked) {
  const auto single = [&app](const char* name, const char* type, std::optional<std::string>& value, const char* help) {
    const auto store = [&value](const std::string& text) { value = text; };
    return app.add_option_function<std::string>(name, store, help)->type_name(type);
  };
  const auto repeated = [&app](const char* name, const char* type, std::vector<std::string>& values, const char* help) {
    app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  };
  Overrides& overrides = options.overrides;
  single("--scenario", "NAME|FILE", options.scenario, "Run a built-in scenario, or one from a TOML file");
  single("--program", "FILE", options.program, "Run one ELF or .c file");
  single("--harts", "N", unchecked.harts, "With --program: how many harts start, 1 to 4 (default 1)")->take_last();
  repeated("--pe", "FILE", overrides.firmware,
           "PE firmware (ELF, .bin, or .c files); in a scenario, where there is one");
  repeated("--set", "KEY=VALUE", overrides.assignments, "Set a key in every run, or runs.NAME.KEY in one; may repeat");
  repeated("--run", "NAME", overrides.selected_runs, "Simulate only this run and the baseline; may repeat");
  single("--out", "DIR", options.out, "Folder for the results (default out/<scenario or program>)")->take_last();
  single("--max-cycles", "N", overrides.max_cycles, "Stop each run at this cycle; 0 for no limit")->take_last();
  single("--sample", "CYCLES", overrides.sample_cycles, "Write counters.csv, with one row per CYCLES")->take_last();
  single("--profile", "F1,F2", overrides.profile, "Attribute cycles, misses and latency to these functions")
      ->take_last();
  single("--jobs", "N", unchecked.jobs, "Runs at once (default: the cores available)")->take_last();
  single("--fidelity", "rtl|fast|both", unchecked.fidelity, "The RTL (default), its C++ twins, or the two compared")
      ->take_last();
  single("--gdb", "PORT", unchecked.gdb, "Wait for GDB on this loopback port, and serve the harts")->take_last();
  single("--gdb-pe", "PORT", unchecked.gdb_pe, "The same for the PE")->take_last();
  const auto windowed = [&single](const char* name, std::optional<std::string>& value, const char* help) {
    single(name, "[FROM:TO]", value, help)->expected(0, 1)->default_str(":")->take_last();
  };
  windowed("--trace", unchecked.trace, "Write each instruction of the harts and the PE");
  windowed("--timeline", unchecked.timeline, "Write timeline.json for Perfetto");
  single("--wave", "FROM:TO", unchecked.wave, "Write these cycles to wave.fst for GTKWave")->take_last();
  app.add_flag("--no-cache", options.no_cache, "Build and simulate also what has not changed");
  app.add_flag("--quiet", options.quiet, "Print no progress");
  app.set_version_flag("--version", fmt::format("vp {}", version()), "Print the version");
}

void refuse_extras(const CLI::App& app) {
  const std::vector<std::string> extras = app.remaining();
  if (extras.empty()) return;
  const std::string& extra = extras.front();
  if (!extra.starts_with('-')) {
    throw InputError("unexpected argument " + in_quotes(extra),
                     {.notes = {kSeeHelp}, .hint = "an option takes one value: repeat --set or --run for more"});
  }
  std::vector<std::string> names;
  for (const CLI::Option* option : app.get_options()) names.push_back(option->get_name());
  const std::string name = extra.substr(0, extra.find('='));
  throw InputError("unknown option " + in_quotes(name), {.notes = {kSeeHelp}, .hint = did_you_mean(name, names)});
}

void check_what_to_run(const RunOptions& options, const Unchecked& unchecked) {
  if (options.scenario && options.program) {
    throw InputError("--scenario and --program exclude each other",
                     {.hint = "to run your program in a scenario, use --set core0.program=FILE"});
  }
  if (!options.scenario && !options.program) {
    throw InputError(
        "there is nothing to run",
        {.notes = {kSeeHelp}, .hint = "give --scenario NAME or --program FILE; 'vp list' shows the names"});
  }
  if (options.scenario && unchecked.harts) {
    throw InputError("--harts goes only with --program",
                     {.hint = "in a scenario, give each core a program, as in --set core1.program=mm_rw"});
  }
}

// CLI11 would take the next option as the value, so that `--out $UNSET --quiet` made a folder called --quiet.
void check_values_present(const CLI::App& app) {
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& value : option->results()) {
      if (!value.empty() && !value.starts_with("--")) continue;
      throw InputError(option->get_name() + " needs a value",
                       {.hint = fmt::format("write {} {}", option->get_name(), option->get_type_name())});
    }
  }
}

DebugConfig parse_debug(const Unchecked& unchecked) {
  DebugConfig debug;
  if (unchecked.gdb) debug.gdb_port = parse_port("--gdb", *unchecked.gdb);
  if (unchecked.gdb_pe) debug.gdb_pe_port = parse_port("--gdb-pe", *unchecked.gdb_pe);
  if (unchecked.trace) debug.trace = parse_window("--trace", *unchecked.trace);
  if (unchecked.timeline) debug.timeline = parse_window("--timeline", *unchecked.timeline);
  if (unchecked.wave) debug.wave = parse_window("--wave", *unchecked.wave);
  return debug;
}

unsigned parse_count(std::string_view option, const std::string& text, std::int64_t max) {
  const ValueSpec domain{.type = Type::kInteger, .min = 1, .max = max};
  return static_cast<unsigned>(std::get<std::int64_t>(domain.parse(option, text, {})));
}

}  // namespace

bool parse_fidelity_option(const std::string& text, Overrides& overrides) {
  static constexpr std::array<std::string_view, 3> kChoices = {"rtl", "fast", "both"};
  const ValueSpec domain{.type = Type::kChoice, .choices = kChoices};
  const auto name = std::get<std::string>(domain.parse("--fidelity", text, {}));
  const bool is_both = name == kChoices.back();
  overrides.fidelity = fidelity_option(is_both ? Fidelity::kRtl : fidelity_named(name), name);
  return is_both;
}

std::optional<RunOptions> parse_run_options(const Arguments& arguments, std::ostream& out) {
  constexpr std::int64_t kMaxJobs = 100'000;
  CLI::App app("A cycle-level virtual platform of a quad-core CVA6 SoC with a central performance monitor.", "vp");
  app.formatter(std::make_shared<HelpFormatter>());
  app.footer(help_footer());
  app.set_help_flag("-h,--help", "Print this help");
  app.allow_extras();
  RunOptions options;
  Unchecked unchecked;
  declare_options(app, options, unchecked);
  try {
    app.parse(Arguments(arguments.rbegin(), arguments.rend()));  // CLI11 takes them from the back.
  } catch (const CLI::Success& request) {
    app.exit(request, out);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what(), {.hint = kSeeHelp});
  }

  check_values_present(app);
  refuse_extras(app);
  check_what_to_run(options, unchecked);
  if (unchecked.fidelity) options.both_fidelities = parse_fidelity_option(*unchecked.fidelity, options.overrides);
  if (unchecked.harts) options.harts = parse_count("--harts", *unchecked.harts, VP_NUM_CORES);
  options.debug = parse_debug(unchecked);
  options.jobs = unchecked.jobs ? parse_count("--jobs", *unchecked.jobs, kMaxJobs) : available_cores();
  return options;
}

}  // namespace vp
