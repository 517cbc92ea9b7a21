#include <fmt/core.h>

#include <algorithm>

#include "analysis/check/checker.h"
#include "analysis/report/verdict_json.h"
#include "analysis/report/verdict_text.h"
#include "platform/cone/data_options.h"
#include "platform/cone/model_options.h"
#include "platform/cone/subcommands.h"

namespace vp::cone {
namespace {

constexpr const char* kCheckFooter =
    "Exit codes:\n"
    "  0  every observation is consistent with the model\n"
    "  1  one refutes it\n"
    "  2  the input or the command is wrong\n"
    "  3  none refutes it, but one is inconclusive\n"
    "\nExamples:\n"
    "  vp cone check cache.fdl out/my_scenario\n"
    "  vp cone check tlb.fdl perf.txt --map loads=dTLB-loads --map misses=dTLB-load-misses";

// What was read, so that a script can see that it is what was meant.
JsonMembers reading_json(const ObservedTrace& trace, const std::vector<std::string>& counters) {
  const Vector sums = trace.observation.totals();
  JsonMembers events;
  JsonMembers totals;
  for (std::size_t i = 0; i < counters.size(); ++i) {
    if (!trace.info.events[i].empty()) events.emplace_back(counters[i], json_string(trace.info.events[i]));
    if (trace.observation.measured(i)) totals.emplace_back(counters[i], sums[i].get_str());
  }
  return {{"input", json_string(trace.info.format)},
          {"events", json_object(events)},
          {"totals", json_object(totals)},
          {"warnings", json_strings(trace.info.warnings)}};
}

std::string check_json(const Model& model, const std::vector<ObservedTrace>& traces,
                       const std::vector<Verdict>& verdicts) {
  std::vector<std::string> observations;
  observations.reserve(traces.size());
  for (std::size_t i = 0; i < traces.size(); ++i) {
    observations.push_back(verdict_json(traces[i].source, verdicts[i], reading_json(traces[i], model.counters)));
  }
  return json_object({{"model", json_string(model.name)}, {"observations", json_array(observations)}}) + '\n';
}

std::ptrdiff_t count_outcome(const std::vector<Verdict>& verdicts, Outcome outcome) {
  return std::count_if(verdicts.begin(), verdicts.end(), [=](const Verdict& v) { return v.outcome == outcome; });
}

std::string check_text(const std::vector<ObservedTrace>& traces, const std::vector<Verdict>& verdicts) {
  if (traces.size() == 1) return verdict_text(traces.front().source, verdicts.front());
  std::string text;
  for (std::size_t i = 0; i < traces.size(); ++i) text += verdict_text(traces[i].source, verdicts[i]) + '\n';
  return text + fmt::format("{} observations: {} refuted, {} inconclusive, {} consistent\n", verdicts.size(),
                            count_outcome(verdicts, Outcome::kRefuted), count_outcome(verdicts, Outcome::kInconclusive),
                            count_outcome(verdicts, Outcome::kConsistent));
}

}  // namespace

ExitCode check_command(const Arguments& arguments, const Context& context) {
  CommandLine line(
      "check", "MODEL DATA... [OPTIONS]",
      "Says whether counter data refute a model, and which constraint broke. Each file is one observation.",
      kCheckFooter);
  ModelOptions model;
  DataOptions data;
  bool flows = false;
  bool json = false;
  model.declare(line);
  model.declare_features(line);
  data.declare(line);
  line.flag("--flows", flows, "With a consistent verdict, show paths that explain the data");
  line.flag("--json", json, "Print JSON");
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;

  CheckOptions options = data.check_options();
  Checker checker(model.choose(model.load(), context.err));
  const std::vector<ObservedTrace> traces = data.read(checker.model().counters, context.err);
  options.observations = traces.size();
  options.flows = flows;
  std::vector<Verdict> verdicts;
  verdicts.reserve(traces.size());
  for (const ObservedTrace& trace : traces) verdicts.push_back(checker.check(trace.observation, options));

  context.out << (json ? check_json(checker.model(), traces, verdicts) : check_text(traces, verdicts));
  if (count_outcome(verdicts, Outcome::kRefuted) != 0) return ExitCode::kAnswerIsNo;
  return count_outcome(verdicts, Outcome::kInconclusive) != 0 ? ExitCode::kNoAnswer : ExitCode::kOk;
}

}  // namespace vp::cone
