#include <filesystem>
#include <system_error>

#include "analysis/report/study_json.h"
#include "analysis/report/study_text.h"
#include "analysis/report/verdict_json.h"
#include "common/input_error.h"
#include "common/text.h"
#include "common/whole_file.h"
#include "platform/cli/cone/data_options.h"
#include "platform/cli/cone/model_set.h"
#include "platform/cli/cone/study_page.h"
#include "platform/cli/cone/subcommands.h"

namespace vp::cone {
namespace {

constexpr const char* kCheckFooter =
    "Each further argument that is an .fdl or .fdlm4 file, or a built-in model, is one more model.\n"
    "\nExit codes:\n"
    "  0  every observation is consistent with every model\n"
    "  1  one refutes a model\n"
    "  2  the input or the command is wrong\n"
    "  3  none refutes any, but one is inconclusive\n"
    "\nExamples:\n"
    "  vp cone check cache.fdl out/my_scenario\n"
    "  vp cone check tlb.fdl perf.txt --map loads=dTLB-loads --map misses=dTLB-load-misses\n"
    "  vp cone check models/*.fdl data/*.csv --report study.html";

// What was read, so that a script can see that it is what was meant.
JsonMembers reading_json(const ObservedTrace& trace, const ModelSet::Member& member) {
  const Vector sums = trace.observation.totals();
  JsonMembers events;
  JsonMembers totals;
  for (std::size_t i = 0; i < member.family.counters.size(); ++i) {
    const std::string& counter = member.family.counters[i];
    if (!trace.info.events[i].empty()) events.emplace_back(counter, json_string(trace.info.events[i]));
    if (trace.observation.measured(i)) totals.emplace_back(counter, sums[i].get_str());
  }
  return {{"input", json_string(trace.info.format)},
          {"events", json_object(events)},
          {"totals", json_object(totals)},
          {"warnings", json_strings(trace.info.warnings)}};
}

std::string check_json(const Study& study, const ModelSet& set) {
  std::vector<std::string> models;
  for (std::size_t model = 0; model < set.members.size(); ++model) {
    const ModelSet::Member& member = set.members[model];
    const Traces& traces = set.traces_of(model);
    std::vector<std::string> observations;
    observations.reserve(traces.size());
    for (std::size_t i = 0; i < traces.size(); ++i) {
      observations.push_back(verdict_json(traces[i].source, study.verdicts[model][i], reading_json(traces[i], member)));
    }
    models.push_back(json_object({{"model", json_string(member.checker.model().name)},
                                  {"observations", json_array(observations)},
                                  {"verdict", json_string(to_string(study.outcome(model)))},
                                  {"broken", broken_json(study, model)}}));
  }
  if (models.size() == 1) return models.front() + '\n';
  return json_object({{"models", json_array(models)}, {"broken", broken_json(study)}}) + '\n';
}

Study check_all(ModelSet& set, CheckOptions options) {
  Study study;
  for (const ObservedTrace& trace : set.traces.front()) study.observations.push_back(trace.source);
  for (ModelSet::Member& member : set.members) {
    study.models.push_back(member.name);
    std::vector<Verdict>& verdicts = study.verdicts.emplace_back();
    // Each model has the whole error level, so its verdict does not depend on how many others are tried.
    options.observations = count_read(set.traces[member.list]);
    for (const ObservedTrace& trace : set.traces[member.list]) {
      verdicts.push_back(member.checker.check(trace.observation, options));
      if (!trace.was_read) verdicts.back().reason = "the data hold none of the model's counters";
    }
  }
  return study;
}

// With its name forgotten, the report would replace the first file of `--report data/*.csv`.
void require_page_name(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  std::error_code absent;
  if (extension == ".html" || extension == ".htm" || std::filesystem::is_other(path, absent)) return;
  throw InputError("cannot write the report into " + in_quotes(path.string()),
                   {.hint = "end the name in .html, as in --report study.html"});
}

}  // namespace

ExitCode check_command(const Arguments& arguments, const Context& context) {
  CommandLine line(
      "vp cone check", "MODEL... DATA... [OPTIONS]",
      "Says whether counter data refute each model, and which constraint broke. Each file is one observation.",
      kCheckFooter);
  ModelOptions model;
  DataOptions data;
  bool flows = false;
  bool json = false;
  std::optional<std::string> report;
  model.declare(line);
  model.declare_features(line);
  data.declare(line);
  line.flag("--flows", flows, "With a consistent verdict, show paths that explain the data");
  line.flag("--json", json, "Print JSON");
  line.option("--report", "FILE.html", report, "Also write a page with the verdicts, charts and the marked model");
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;
  if (report) require_page_name(*report);

  CheckOptions options = data.check_options();
  ModelSet set = take_models(model, data.data, context.err);
  set.traces = read_data(data, set.counter_lists, context.err);
  options.flows = flows;
  const Study study = check_all(set, options);

  if (report) write_whole_file(*report, study_page(study, set, options));
  context.out << (json ? check_json(study, set) : study_text(study));
  if (report && !json) context.out << "The report is " << *report << '\n';
  if (study.outcome() == Outcome::kRefuted) return ExitCode::kAnswerIsNo;
  return study.outcome() == Outcome::kInconclusive ? ExitCode::kNoAnswer : ExitCode::kOk;
}

}  // namespace vp::cone
