#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "common/data_dir.h"
#include "common/digest.h"
#include "common/input_error.h"
#include "common/number.h"
#include "common/text_file.h"
#include "platform/experiment/compare/compare.h"
#include "platform/instruments/profile/partial.h"
#include "platform/jobs/output_folder.h"
#include "platform/report/field.h"
#include "platform/report/results_json.h"
#include "platform/scenario/fidelity.h"

namespace vp::compare {
namespace {

namespace fs = std::filesystem;

fs::path file_in(const fs::path& given) {
  std::error_code error;
  if (fs::is_regular_file(given, error)) return given;
  for (const fs::path& file : {given / kResultsFile, given / kBaselineFile}) {
    if (fs::is_regular_file(file, error)) return file;
  }
  throw InputError(
      fs::is_directory(given, error) ? fmt::format("the folder has no {} and no {}", kResultsFile, kBaselineFile)
                                     : "cannot read the folder: " + error.message(),
      {.where = given.string(),
       .hint = "give a folder that a run wrote, such as out/memreg_25pct, or make a baseline with --refresh"});
}

// A sweep's results can be larger than anything that a person writes.
std::string text_of(const fs::path& file) {
  return fs::file_size(file) > kMaxTextFileMib << 20 ? read_bytes(file) : read_text_file(file);
}

// A project that is checked out somewhere else has not changed.
std::string without_roots(std::string value) {
  if (value.find('/') == std::string::npos) return value;
  const std::set<fs::path, std::greater<>> inner_first = {data_dir(), fs::current_path()};
  for (const fs::path& root : inner_first) {
    if (!root.has_relative_path()) continue;
    const std::string prefix = root / "";
    for (std::size_t at = 0; (at = value.find(prefix, at)) != std::string::npos;) value.erase(at, prefix.size());
  }
  return value;
}

void add_keys(const Field& config, Keys& keys) {
  for (const Field& key : config.members()) keys[key.key()] = without_roots(key.spelling());
}

// Release 0.1.0 stored the form that was asked for, also where the LLC's twin stood in.
void name_the_form_that_ran(RunSnapshot& run) {
  LlcConfig llc;
  const auto read = [&run](const char* key, auto& field) {
    if (run.config.contains(key)) field = parse_number(run.config.at(key)).whole;
  };
  read("llc.ways", llc.ways);
  read("llc.sets", llc.sets);
  read("llc.lookup_cycles", llc.lookup_cycles);
  const auto form = run.config.find("llc.fidelity");
  if (form == run.config.end() || form->second != "rtl" || llc.fits_rtl()) return;
  form->second = "fast";
  const bool any_rtl = std::ranges::any_of(
      run.config, [](const auto& key) { return key.first.ends_with(".fidelity") && key.second == "rtl"; });
  run.fidelity = any_rtl ? kMixedFidelity : "fast";
}

RunSnapshot read_run(const Field& result, const Snapshot& snapshot, const std::string& fidelity) {
  RunSnapshot run{.name = result.key(),
                  .status = result["status"].text(),
                  .fidelity = result["fidelity"] ? result["fidelity"].text() : fidelity,
                  .victim = result["victim"] ? static_cast<unsigned>(result["victim"].whole_number(0)) : 0,
                  .config = snapshot.config};
  if (run.status.empty()) result["status"].refuse("is missing");
  add_keys(result["config"], run.config);
  if (run.fidelity != kBoardFidelity) name_the_form_that_ran(run);
  run.figures = result.numbers_below();
  std::erase_if(run.figures, [](const auto& figure) {
    const std::string_view field = std::string_view(figure.first).substr(0, figure.first.find('.'));
    return field == "figures" || field == "config" || field == "victim" || field == "host_seconds";
  });
  for (const Field& figure : result["figures"].members()) {
    if (figure) run.figures[figure.key()] = *figure.number();
  }
  run.partial = result["partial"].words();
  for (const auto& [path, value] : run.figures) {
    if (is_partial(result, path)) run.partial.insert(path);
  }
  return run;
}

/// By the name of its point, the trial with the largest share. A trial is called POINT,share=N.
std::map<std::string, Field> last_trials(const Field& runs) {
  std::map<std::string, Field> trials;
  for (const Field& run : runs.members()) {
    const std::size_t end = run.key().rfind(",share=");
    trials[end == std::string::npos ? std::string(kMainRun) : run.key().substr(0, end)] = run;
  }
  return trials;
}

/// Without the shares that the search chose.
void take_point_keys(const RunSnapshot& trial, const std::vector<double>& searched, RunSnapshot& budget) {
  Keys keys = trial.config;
  for (unsigned core = 0; core < VP_MAX_CORES; ++core) {
    const bool is_searched = searched.empty() ? core != trial.victim : std::ranges::count(searched, core) != 0;
    const auto base = budget.config.find(fmt::format("core{}.share", core));
    if (is_searched && base != budget.config.end()) keys[base->first] = base->second;
  }
  if (searched.empty() && budget.config.contains("dma.share")) keys["dma.share"] = budget.config.at("dma.share");
  budget.config = std::move(keys);
  budget.fidelity = trial.fidelity;
}

// Which shares a search tries moves with its answer, so only the answers can be compared.
void add_budgets(const Field& root, Snapshot& snapshot) {
  const Field search = root["sweep"]["search"];
  const std::string fidelity = root["fidelity"].text();
  const std::map<std::string, Field> trials = last_trials(root["runs"]);
  for (const std::string bound : {"max_slowdown", "max_missed_deadlines"}) {
    if (search[bound]) snapshot.config["search." + bound] = search[bound].spelling();
  }
  for (const Field& budget : search["budgets"].items()) {
    RunSnapshot run{.name = budget["name"].text(),
                    .status = budget["outcome"].text() == "unknown" ? "unknown" : "finished",
                    .fidelity = fidelity,
                    .config = snapshot.config,
                    .figures = {{"share", budget["share"].number().value_or(0)}}};
    if (const auto trial = trials.find(run.name); trial != trials.end()) {
      take_point_keys(read_run(trial->second, snapshot, fidelity), root["sweep"]["settings"]["search.cores"].numbers(),
                      run);
    }
    snapshot.runs.push_back(std::move(run));
  }
}

// As ratios, since a percentage of a percentage would make much of a small change.
void add_variations(const Field& variations, Snapshot& snapshot) {
  for (const Field& variation : variations.items()) {
    const auto run = std::ranges::find(snapshot.runs, variation["run"].text(), &RunSnapshot::name);
    if (run == snapshot.runs.end() || !variation["percent"]) continue;
    run->figures["slowdown_over." + variation["over"].text()] = 1 + *variation["percent"].number() / 100;
  }
}

void add_checks(const Field& root, Snapshot& snapshot) {
  const auto add = [&snapshot](const std::string& name, const Field& outcome) {
    std::string unique = name;
    for (unsigned count = 2; snapshot.checks.contains(unique); ++count) unique = fmt::format("{} ({})", name, count);
    snapshot.checks[unique] = outcome.text();
  };
  for (const Field& check : root["checks"].members()) add(check.key(), check);
  for (const Field& expectation : (root["sweep"] ? root["sweep"] : root)["expectations"].items()) {
    const std::string name = expectation["name"].text();
    add("expectation " + (name.empty() ? expectation["formula"].text() : name), expectation["outcome"]);
  }
  for (const Field& validation : root["validations"].items()) {
    add(fmt::format("model {} on {}", validation["model"].text(), validation["run"].text()), validation["verdict"]);
  }
}

}  // namespace

Snapshot read_snapshot(const fs::path& given) {
  const fs::path file = file_in(given);
  const Field root = Field::parse(text_of(file), file);
  Snapshot snapshot{root["scenario"].text()};
  add_keys(root["config"], snapshot.config);
  add_keys(root["sweep"]["settings"], snapshot.config);
  if (!root["runs"]) root["runs"].refuse("is missing");
  if (root["sweep"]["search"]) {
    add_budgets(root, snapshot);
  } else {
    for (const Field& run : root["runs"].members()) {
      snapshot.runs.push_back(read_run(run, snapshot, root["fidelity"].text()));
    }
  }
  for (RunSnapshot& run : snapshot.runs) run.declared = read_declarations(root);
  for (const Field& fault : root["faults"].members()) snapshot.faults[fault.key()] = fault.text();
  add_variations(root["variations"], snapshot);
  add_checks(root, snapshot);
  return snapshot;
}

std::string baseline_text(const Snapshot& snapshot) {
  Json root = {{"format", kResultsFormat}, {"scenario", snapshot.scenario}, {"runs", Json::object()}};
  for (const RunSnapshot& run : snapshot.runs) {
    Keys own = run.config;
    std::erase_if(own, [&snapshot](const auto& key) {
      const auto shared = snapshot.config.find(key.first);
      return shared != snapshot.config.end() && shared->second == key.second;
    });
    root["runs"][run.name] = {{"status", run.status},
                              {"fidelity", run.fidelity},
                              {"victim", run.victim},
                              {"figures", run.figures},
                              {"config", own}};
    for (const std::string& figure : run.partial) {
      if (run.figures.contains(figure)) root["runs"][run.name]["partial"].push_back(figure);
    }
  }
  if (!snapshot.runs.empty() && !snapshot.runs.front().declared.empty())
    root[kDeclaredFigures] = declarations_json(snapshot.runs.front().declared);
  root["checks"] = snapshot.checks;
  root["config"] = snapshot.config;
  return root.dump(1) + '\n';
}

}  // namespace vp::compare
