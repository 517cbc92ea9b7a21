#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "analysis/report/study_json.h"
#include "analysis/report/study_text.h"
#include "analysis/report/verdict_json.h"
#include "common/digest.h"
#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"
#include "common/whole_file.h"
#include "platform/cli/cone/study_page.h"
#include "platform/cli/cone/subcommands.h"

namespace vp::cone {
namespace {

bool names_model(const std::filesystem::path& argument) {
  const std::string extension = lower_case(argument.extension().string());
  const bool is_fdl = extension == ".fdl" || extension == ".fdlm4";
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(argument, ignored);
  // Data may have any name, and every model has a FLOW.
  if (is_regular_file(status)) return is_fdl && read_bytes(argument).find("FLOW") != std::string::npos;
  if (exists(status)) return is_fdl && !is_directory(status);
  // A near miss counts, so that its error lists the built-in models.
  const bool is_word = argument.string().find_first_of("/.") == std::string::npos && argument != "-";
  return is_fdl || (is_word && !nearest(argument.string(), built_in_models()).empty());
}

bool holds_name(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::any_of(names, [&](const std::string& each) { return lower_case(each) == lower_case(name); });
}

/// Loads `options.model`, and each of `arguments` that names a model too. The data stay in `arguments`. Warnings go to
/// `err`. Throws InputError.
ModelSet take_models(const ModelOptions& options, std::vector<std::string>& arguments, std::ostream& err) {
  std::vector<std::string> names = {options.model};
  for (std::string& argument : std::exchange(arguments, {})) {
    (names_model(argument) ? names : arguments).push_back(std::move(argument));
  }

  ModelSet set;
  std::vector<std::string> known_features;
  const std::vector<std::string> features = names_in(options.features);
  for (const std::string& name : names) {
    ModelOptions own{.model = name, .defines = options.defines, .features = features};
    Family family = own.load();
    if (names.size() > 1) {
      std::erase_if(own.features, [&](const std::string& feature) { return !holds_name(family.features, feature); });
    }
    known_features.insert(known_features.end(), family.features.begin(), family.features.end());
    Checker checker(own.choose(family, err));
    const std::size_t list = std::ranges::find(set.counter_lists, family.counters) - set.counter_lists.begin();
    if (list == set.counter_lists.size()) set.counter_lists.push_back(family.counters);
    set.members.push_back({name, std::move(family), std::move(own.features), std::move(checker), list});
  }
  for (const std::string& feature : features) {
    if (holds_name(known_features, feature)) continue;
    throw InputError("none of the models has a feature " + in_quotes(feature),
                     {.hint = did_you_mean(feature, known_features)});
  }
  if (arguments.empty()) {
    throw InputError("DATA is missing", {.notes = {"these are all models: " + name_list(names)},
                                         .hint = "name the files or folders of counts after them"});
  }
  return set;
}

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
