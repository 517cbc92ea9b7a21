#include "platform/experiment/validate/validator.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "analysis/model/family.h"
#include "analysis/trace/read_trace.h"
#include "platform/experiment/validate/cone_inputs.h"
#include "platform/instruments/sampler/sample_config.h"

namespace vp {
namespace {

/// Reads a row of the run's columns, so that the reader says now what it would say about counters.csv.
void check_columns(const RunConfig& config, const cone::Model& model, const cone::EventMap& map) {
  std::vector<std::string> names;
  for (const CounterSpec& spec : sampled_counters(config)) names.push_back(spec.name);
  std::istringstream table(
      fmt::format("{}\n{}\n", fmt::join(names, ","), fmt::join(std::vector<int>(names.size()), ",")));
  cone::read_trace(table, "counters.csv", model.counters, map, [](cone::Sample) {});
}

}  // namespace

Validator::Validator(const Experiment& experiment) {
  for (const Validation& validation : experiment.scenario.validations) {
    try {
      add(validation, experiment);
    } catch (const InputError& error) {
      // A mistake inside the model has its own line and caret.
      if (!error.details().excerpt.empty() && !error.details().where.starts_with("counters.csv")) throw;
      validation.origin.fail(error.what(), error.details().hint, error.details().notes);
    }
  }
}

void Validator::add(const Validation& validation, const Experiment& experiment) {
  cone::Model model = cone::instantiate(cone::load_family(cone::find_model(validation.model)), validation.features);
  cone::EventMap map = cone::parse_event_map(validation.map, model.counters);
  std::vector<std::string> runs;
  for (const ResolvedRun& run : experiment.runs) {
    if (!validation.runs.empty() && std::ranges::count(validation.runs, run.name) == 0) continue;
    if (run.config.part<SampleConfig>().cycles == 0) {
      notices_.push_back(
          fmt::format("{} is not validated in runs that are not sampled; give --sample CYCLES", validation.model));
      continue;
    }
    check_columns(run.config, model, map);
    runs.push_back(run.name);
  }
  std::string name = validation.model;
  for (const std::string& feature : validation.features) name += '+' + feature;
  subjects_.push_back({std::move(name), cone::Checker(std::move(model)), std::move(map), std::move(runs)});
}

std::vector<ValidationReport> Validator::check(const Report& report, const std::filesystem::path& results) {
  cone::CheckOptions options{.observations = 0};
  for (const Subject& subject : subjects_) options.observations += subject.runs.size();

  std::vector<ValidationReport> validations;
  for (Subject& subject : subjects_) {
    const std::vector<std::string>& counters = subject.checker.model().counters;
    for (const std::string& name : subject.runs) {
      const RunReport* run = report.find_run(name);
      if (run == nullptr || run->result.status != RunStatus::kFinished) continue;
      if (!std::filesystem::exists(results / name / "counters.csv")) continue;  // Sampling gave way, with a notice.
      ValidationReport& validation = validations.emplace_back(ValidationReport{subject.name, name});
      try {
        cone::Observation observation(counters.size());
        const cone::TraceInfo info = cone::read_trace(results / name / "counters.csv", counters, subject.map,
                                                      [&](cone::Sample sample) { observation.add(sample); });
        observation.set_noise(
            cone::noise_of_run(run->config.part<SampleConfig>().multiplex_cycles,
                               run->result.stats.get<std::map<std::string, std::uint64_t>>("wrapped_latencies"), info));
        validation.verdict = subject.checker.check(observation, options);
      } catch (const InputError& error) {
        validation.verdict.reason = error.what();  // Too short a run, say. Its other results are still worth keeping.
      }
    }
  }
  return validations;
}

}  // namespace vp
