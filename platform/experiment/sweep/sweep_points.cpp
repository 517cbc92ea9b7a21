#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"
#include "platform/experiment/sweep/budget_search.h"
#include "platform/experiment/sweep/sweep.h"
#include "platform/instruments/dma/dma_config.h"
#include "platform/instruments/regulation/tokens.h"
#include "platform/scenario/fidelity.h"

namespace vp::sweep {
namespace {

bool sets(const Axis& axis, const Key* key) {
  return std::ranges::any_of(axis.choices, [key](const Choice& choice) {
    return std::ranges::count(choice.settings, key, &Setting::key) != 0;
  });
}

bool is_about_another_core(const Key& key, unsigned victim) {
  if (key.name.starts_with("dma.")) return true;
  return key.name.starts_with("core") && !key.name.starts_with(fmt::format("core{}.", victim)) &&
         !chooses_fidelity(key);
}

}  // namespace

SweepPoints::SweepPoints(Sweep sweep, Changes changes) : sweep_(std::move(sweep)), changes_(std::move(changes)) {
  apply_assignments();
  apply_fidelity();
  apply_selection();
  apply_search();
  if (changes_.overrides.changes_experiment()) return;
  for (Plot& plot : sweep_.plots) plot.lines.merge(plot.published);
}

// An axis whose key is set from outside would go on showing values that no run had.
void SweepPoints::apply_assignments() {
  for (const std::string& assignment : changes_.overrides.assignments) {
    const std::size_t equals = assignment.find('=');
    const std::string_view name = trim(std::string_view(assignment).substr(0, equals));
    if (name.starts_with("runs.")) {
      Origin{.option = "--set " + assignment}.fail("a sweep has no named runs",
                                                   "write --set KEY=VALUE, and choose points with --only AXIS=VALUE");
    }
    const Key* key = find_key(name);
    if (key == nullptr || equals == std::string::npos) continue;  // Resolving a point says what is wrong.
    assigned_.push_back(key);
    for (Axis& axis : sweep_.axes) {
      if (axis.key == key) {
        axis.choices = {{std::string(trim(std::string_view(assignment).substr(equals + 1)))}};
        notices_.push_back(fmt::format("--set {} leaves the axis {} one value", name, in_quotes(axis.name)));
      } else if (sets(axis, key)) {
        notices_.push_back(fmt::format("--set {} applies to every point, and replaces what the axis {} gives that key",
                                       name, in_quotes(axis.name)));
      }
    }
  }
}

void SweepPoints::apply_fidelity() {
  const std::optional<Setting>& option = changes_.overrides.fidelity;
  if (!option) return;
  const auto replaced = [](const Axis& axis) { return axis.key != nullptr && chooses_fidelity(*axis.key); };
  for (const Axis& axis : sweep_.axes) {
    if (replaced(axis))
      notices_.push_back(fmt::format("{} replaces the axis {}", option->origin.option, in_quotes(axis.name)));
  }
  std::erase_if(sweep_.axes, replaced);
  if (!changes_.both_fidelities) return;
  Axis& axis = sweep_.axes.emplace_back(Axis{std::string(kFidelityKey)});
  for (const Fidelity form : {Fidelity::kRtl, Fidelity::kFast}) {
    axis.choices.push_back({.label = std::string(to_string(form)), .fidelity = fidelity_option(form, "both")});
  }
}

void SweepPoints::apply_selection() {
  Selection selection;
  for (const std::string& option : changes_.only) {
    const Origin origin{.option = "--only " + option};
    const std::size_t equals = option.find('=');
    if (equals == std::string::npos) origin.fail("--only needs an axis and a value", "write AXIS=VALUE,VALUE");
    const Axis& axis = sweep_.require_axis(option.substr(0, equals), origin);
    const std::string values = option.substr(equals + 1);
    const bool is_one_label = std::ranges::count(axis.choices, values, &Choice::label) != 0;
    for (const std::string_view label : is_one_label ? std::vector<std::string_view>{values} : split(values, ',')) {
      axis.require_label(selection[axis.name].emplace_back(is_one_label ? label : trim(label)), origin);
    }
  }
  for (Axis& axis : sweep_.axes) {
    const auto kept = selection.find(axis.name);
    if (kept == selection.end()) continue;
    std::erase_if(axis.choices,
                  [&](const Choice& choice) { return std::ranges::count(kept->second, choice.label) == 0; });
  }
  check_run_count(static_cast<double>(size()), "the two fidelities", {.option = "--fidelity both"});
}

void SweepPoints::apply_search() {
  std::optional<Search>& search = sweep_.search;
  Origin bound = search ? search->origin : Origin{};
  if (changes_.max_slowdown) {
    bound = {.option = fmt::format("--max-slowdown {}", *changes_.max_slowdown)};
    if (!search) search = Search{.origin = bound};
    search->max_slowdown = changes_.max_slowdown;
  }
  if (changes_.max_missed_deadlines) {
    if (!search)
      search = Search{.origin = {.option = fmt::format("--max-missed-deadlines {}", *changes_.max_missed_deadlines)}};
    search->max_missed_deadlines = changes_.max_missed_deadlines;
  }
  if (!search) return;
  if (search->max_slowdown.value_or(1) < 1)
    bound.fail("the bound on the slowdown is below 1", "it is a factor: 1.2 allows 20% more");
  if (search->max_slowdown && !sweep_.baseline)
    search->origin.fail("a search needs a baseline", "remove baseline = false");
  if (std::ranges::count(sweep_.axes, kShareAxis, &Axis::name) != 0) {
    search->origin.fail("an axis is called 'share', which is the column of the search",
                        "remove that axis, or rename it");
  }
  const std::size_t trials = BudgetSearch(search->share_count(), search->scan).most_trials_left();
  check_run_count(static_cast<double>(size()) * static_cast<double>(trials), "the search", search->origin);
}

std::vector<const Choice*> SweepPoints::choices(std::size_t point) const {
  std::vector<const Choice*> chosen(sweep_.axes.size());
  for (std::size_t axis = chosen.size(); axis-- > 0;) {
    const std::vector<Choice>& all = sweep_.axes[axis].choices;
    chosen[axis] = &all[point % all.size()];
    point /= all.size();
  }
  return chosen;
}

Place SweepPoints::place(std::size_t point) const {
  Place place;
  auto axis = sweep_.axes.begin();
  for (const Choice* choice : choices(point)) place[axis++->name] = choice->label;
  return place;
}

std::string SweepPoints::name(std::size_t point) const {
  std::string name;
  auto axis = sweep_.axes.begin();
  for (const Choice* choice : choices(point)) {
    name += (name.empty() ? "" : ",") + axis++->name + '=';
    // So that no label can pass for the start of another axis.
    for (const char byte : choice->label) name.append(byte == '=' ? 2 : 1, byte);
  }
  return name.empty() ? std::string(kMainRun) : name;
}

std::vector<Setting> SweepPoints::settings(std::size_t point) const {
  std::vector<Setting> all;
  for (const Choice* choice : choices(point)) all.insert(all.end(), choice->settings.begin(), choice->settings.end());
  return all;
}

Experiment SweepPoints::resolve_with(std::size_t point, std::vector<Setting> settings) const {
  Overrides overrides = changes_.overrides;
  if (changes_.both_fidelities) overrides.fidelity = choices(point).back()->fidelity;
  const std::string run = name(point);
  return vp::resolve({.name = sweep_.name, .base = sweep_.base, .runs = {{run, std::move(settings)}}, .baseline = run},
                     overrides);
}

Experiment SweepPoints::resolve(std::size_t point) const { return resolve_with(point, settings(point)); }

Experiment SweepPoints::resolve_baseline(std::size_t point, unsigned victim) const {
  // Points that differ only in the other cores then have the same baseline.
  std::vector<Setting> kept = settings(point);
  std::erase_if(kept, [victim](const Setting& setting) { return is_about_another_core(*setting.key, victim); });
  kept.insert(kept.end(), sweep_.baseline->begin(), sweep_.baseline->end());
  Experiment experiment = resolve_with(point, std::move(kept));

  // What makes it a baseline wins even over --set.
  RunConfig& config = experiment.runs.front().config;
  for (unsigned core = 0; core < config.soc.cores; ++core) {
    if (core != victim) config.cores[core].program = kIdleProgram;
  }
  config.part<DmaConfig>().traffic = kDmaTraffic.front();
  for (const Setting& setting : *sweep_.baseline) {
    const bool names_firmware = setting.key->name == "pe.firmware" || setting.key->name == "pe.sources";
    const bool replaced = chooses_fidelity(*setting.key) ||
                          (names_firmware && !changes_.overrides.firmware.empty() && config.has_firmware());
    if (!replaced) setting.key->set(config, setting.value);
  }
  return experiment;
}

std::vector<unsigned> SweepPoints::searched_cores(std::size_t point, const RunConfig& config) const {
  const Search& search = *sweep_.search;
  const auto refuse = [&](const std::string& cause, const char* fix) {
    search.origin.fail(cause, fmt::format("{}, or leave such points out with --only AXIS=VALUE", fix));
  };
  if (!config.has_firmware()) refuse("a share means nothing without a regulator", "set pe.firmware");
  if (std::ranges::count(search.cores, config.victim()) != 0) {
    refuse(fmt::format("core {} is the victim, which keeps its own share", config.victim()), "remove it from cores");
  }
  if (!search.cores.empty() && std::ranges::max(search.cores) >= config.soc.cores)
    refuse(fmt::format("the SoC has no core {}", std::ranges::max(search.cores)), "remove it from cores");
  std::vector<unsigned> cores;
  for (unsigned core = 0; core < config.soc.cores; ++core) {
    const bool is_named = search.cores.empty() ? core != config.victim() : std::ranges::count(search.cores, core) != 0;
    if (is_named && config.cores[core].program != kIdleProgram) cores.push_back(core);
  }
  if (search.cores.empty() && config.part<DmaConfig>().is_stressor()) cores.push_back(config.soc.cores);
  if (cores.empty()) refuse("no core runs whose share could be searched", "give another core a program");
  for (const unsigned core : cores) {
    const Key* key = find_key(share_key(config, core));
    if (std::ranges::count(assigned_, key) == 0 && std::ranges::count(settings(point), key, &Setting::key) == 0)
      continue;
    search.origin.fail(fmt::format("the search chooses {}, so neither an axis nor --set can", key->name),
                       "remove that setting, or name the other cores under [search], as in cores = [2, 3]");
  }
  return cores;
}

}  // namespace vp::sweep
