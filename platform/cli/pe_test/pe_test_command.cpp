#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "common/command_line.h"
#include "common/data_dir.h"
#include "common/input_error.h"
#include "common/text.h"
#include "platform/cli/command.h"
#include "platform/cli/pe_test/steps.h"
#include "platform/cli/pe_test/test_case.h"
#include "platform/instruments/pe_log/firmware_result.h"
#include "platform/instruments/regulation/poll_table.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "platform/instruments/sampler/sample_config.h"

namespace vp {
namespace pe_test {
namespace {

constexpr const char* kUsage = "FIRMWARE... EVENTS.csv [OPTIONS]";
constexpr const char* kHeaderHint =
    "begin a script with from,to,port,event,count,expect; for a counters.csv with names of its own, add --scenario "
    "FILE";
constexpr const char* kFooter = R"(A script:
  from,to,port,event,count,expect
  2500,3500,spu1,read_request,25,
  4000,4600,,,,halt core1
  8000,8600,,,,resume core1
  ,,,,,halts = 1

Exit codes: 0 passed, 1 a check failed, 2 wrong input, 3 the PE faulted. )";

std::optional<Options> parse_options(const Arguments& arguments, std::ostream& out) {
  Options options;
  CommandLine line("vp pe-test", kUsage,
                   "Runs the APMU alone on scripted or recorded events, and checks the firmware's decisions.",
                   kFooter + manual_page("firmware.md") + " has the rest.");
  line.arguments("FIRMWARE", options.firmware,
                 ".c files, an ELF or a built-in name; then a script, or a run's regulator.csv or counters.csv");
  line.repeated("--set", "KEY=VALUE", options.assignments, "Set params.*, regulator.*, apmu.* or a share; may repeat");
  line.option("--expect", "FILE", options.expect, "A script to add to a recording, in place of its decisions");
  line.flag("--no-check", options.no_check, "Only print what the firmware does");
  line.option("--scenario", "NAME|FILE", options.scenario, "Take keys, counters and idle cores from this scenario");
  line.option("--run", "NAME", options.run, "Which of its runs");
  line.option("--sample", "CYCLES", options.sample_cycles, "The cycles in a row of counters.csv");
  line.option("--fidelity", "rtl|fast", options.fidelity, "The APMU's RTL (default), or its C++ twin");
  line.repeated("--idle", "CORE", options.idle_cores, "This core runs nothing, and never answers; may repeat");
  line.option("--reaction", "CYCLES", options.reaction_cycles,
              "How long a core takes to look at a command (default 50)");
  if (!line.parse(arguments, out)) return std::nullopt;
  if (options.firmware.size() < 2)
    throw InputError("EVENTS is missing", {.hint = fmt::format("write vp pe-test {}", kUsage)});
  options.events = options.firmware.back();
  options.firmware.pop_back();
  return options;
}

TestCase read_test(const Options& options, const Setup& setup) {
  const std::vector<CounterSpec> counters = sampled_counters(setup.config);
  const std::vector<std::string> metrics = metric_names(setup.firmware);
  std::vector<std::string> known = script_columns();
  known.insert(known.end(), poll_columns().begin(), poll_columns().end());
  for (const CounterSpec& counter : counters) known.push_back(plain_word(counter.name));

  TestCase test;
  CsvReader csv(options.events, known, kHeaderHint);
  if (csv.has("from") || csv.has("event") || csv.has("expect")) {
    if (options.expect) csv.fail_file("--expect goes with a recording, and this is a script", "join the two files");
    // Long enough for a decision about the last events to show.
    read_script(csv, metrics, Cycle{2} * setup.config.part<RegulatorConfig>().period, test);
    return test;
  }
  test = csv.has("decision") || csv.has("llc_rd")
             ? read_regulator_log(csv, setup.config.soc.apmu.ratio())
             : read_samples(csv, counters, setup.config.part<SampleConfig>().cycles);
  if (options.expect) {
    test.decisions.clear();
    test.checks_decisions = true;
    CsvReader script(*options.expect, script_columns(), kHeaderHint);
    read_script(script, metrics, 0, test);
  }
  return test;
}

bool holds(const MetricCheck& check, std::uint32_t value) {
  if (value == check.bound) return check.relation.ends_with('=');
  return check.relation.starts_with(value < check.bound ? '<' : '>');
}

void check_decisions(const TestCase& test, const Outcome& outcome, std::vector<std::string>& failures) {
  std::set<std::tuple<unsigned, Command, Cycle>> unclaimed;
  for (const auto& [cycle, core, command] : outcome.decisions) unclaimed.emplace(core, command, cycle);
  std::vector<DecisionCheck> needed;
  std::vector<DecisionCheck> allowed;
  for (const DecisionCheck& check : test.decisions) (check.command ? needed : allowed).push_back(check);

  // Each check takes one decision. Where spans overlap, the earliest deadline first finds a pairing if there is one.
  std::ranges::stable_sort(needed, {}, [](const DecisionCheck& check) { return check.span.to; });
  for (const auto& [where, span, core, command] : needed) {
    const auto first = unclaimed.lower_bound({core, *command, span.from});
    if (first != unclaimed.upper_bound({core, *command, span.to})) {
      unclaimed.erase(first);
    } else {
      failures.push_back(fmt::format("{}: failed: no {} of core{} in cycles {} to {}", where, word_for(*command), core,
                                     span.from, span.to));
    }
  }
  for (const Decision& decision : outcome.decisions) {
    const auto allows = [&](const DecisionCheck& any) {
      return any.core == decision.core && any.span.holds(decision.cycle);
    };
    if (!unclaimed.contains({decision.core, decision.command, decision.cycle}) || std::ranges::any_of(allowed, allows))
      continue;
    failures.push_back(fmt::format("vp: failed: unexpected {} of core{} in cycle {}", word_for(decision.command),
                                   decision.core, decision.cycle));
  }
}

/// A line for each check that failed and each decision that none expects. The outcome has no fault.
std::vector<std::string> failures_of(const TestCase& test, const Outcome& outcome) {
  std::vector<std::string> failures;
  if (test.checks_decisions) check_decisions(test, outcome, failures);
  for (const MetricCheck& check : test.metrics) {
    const Cycle cycle = check.cycle.value_or(test.last_cycle);
    const std::uint32_t value = outcome.metrics.at(cycle).at(check.metric);
    if (holds(check, value)) continue;
    failures.push_back(fmt::format("{}: failed: expected {} {} {}, but it is {} in cycle {}", check.where, check.metric,
                                   check.relation, check.bound, value, cycle));
  }
  return failures;
}

ExitCode conclude(const TestCase& test, const Outcome& outcome, bool checks, const Context& context) {
  context.out.flush();
  for (const std::string& warning : outcome.warnings) context.err << fmt::format("vp: warning: {}\n", warning);
  if (outcome.fault) {
    context.err << fmt::format("vp: {}\n", *outcome.fault);
    return ExitCode::kNoAnswer;
  }
  const std::vector<std::string> failures = checks ? failures_of(test, outcome) : std::vector<std::string>();
  for (const std::string& failure : failures) context.err << failure << '\n';
  std::string verdict = "not checked";
  if (checks) {
    verdict = failures.empty() ? "passed " + counted(test.decisions.size() + test.metrics.size(), "check")
                               : counted(failures.size(), "failure");
  }
  context.out << fmt::format("{} up to cycle {}: {}\n", counted(outcome.decisions.size(), "decision"),
                             with_commas(test.last_cycle), verdict);
  return failures.empty() ? ExitCode::kOk : ExitCode::kAnswerIsNo;
}

}  // namespace
}  // namespace pe_test

ExitCode pe_test_command(const Arguments& arguments, const Context& context) {
  const std::optional<pe_test::Options> options = pe_test::parse_options(arguments, context.out);
  if (!options) return ExitCode::kOk;
  const pe_test::Setup setup = make_setup(*options, context.simulator.has_rtl);
  const pe_test::TestCase test = pe_test::read_test(*options, setup);
  for (const auto& notices : {setup.notices, test.notices}) {
    for (const std::string& notice : notices) context.err << fmt::format("vp: notice: {}\n", notice);
  }
  const pe_test::Outcome outcome = play(setup, test, context.out);
  return pe_test::conclude(test, outcome, test.checks_decisions && !options->no_check, context);
}

}  // namespace vp
