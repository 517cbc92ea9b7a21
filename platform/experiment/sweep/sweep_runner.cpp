#include "platform/experiment/sweep/sweep_runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "common/digest.h"
#include "common/text.h"
#include "platform/experiment/declarations.h"
#include "platform/experiment/sweep/sweep_table.h"
#include "platform/instruments/regulation/tokens.h"
#include "platform/instruments/tasks/task_keys.h"
#include "platform/scenario/fidelity.h"
#include "platform/scenario/keys.h"

namespace vp::sweep {
namespace {

/// Calls `act`, and tells in its InputError which of the many runs is meant.
template <typename Act>
void with_note(const std::string& note, const Act& act) {
  try {
    act();
  } catch (const InputError& error) {
    InputError::Details details = error.details();
    details.notes.push_back(note);
    throw InputError(error.what(), details);
  }
}

}  // namespace

std::optional<double> Trial::slowdown() const {
  if (baseline == nullptr || !run->finished() || !baseline->finished() || baseline->result->measured_cycles == 0) {
    return std::nullopt;
  }
  return static_cast<double>(run->result->measured_cycles) / static_cast<double>(baseline->result->measured_cycles);
}

std::optional<double> Trial::missed_deadlines() const {
  return run->finished() ? run->result->stats.get<std::optional<double>>(kMissedDeadlines) : std::nullopt;
}

BudgetSearch::Finding Trial::judge(const Search& search) const {
  using Finding = BudgetSearch::Finding;
  if ((search.max_slowdown && !slowdown()) || (search.max_missed_deadlines && !missed_deadlines()))
    return Finding::kNoResult;
  const bool breaks = (search.max_slowdown && slowdown() > search.max_slowdown) ||
                      (search.max_missed_deadlines && missed_deadlines() > search.max_missed_deadlines);
  return breaks ? Finding::kBreaks : Finding::kHolds;
}

SweepRunner::SweepRunner(const SweepPoints& points, Preparer prepare, const RunStore& store, SweepProgress& progress)
    : points_(points), prepare_(std::move(prepare)), store_(store), progress_(progress) {
  // Checking keys is quick, so it does not wait for the compiler.
  std::map<std::string, std::size_t> points_noticed;
  for (std::size_t point = 0; point < points_.size(); ++point) {
    const Experiment experiment = points_.resolve(point);
    note(experiment);
    for (const std::string& text : experiment.notices) ++points_noticed[text];
  }
  for (const auto& [text, count] : points_noticed) {
    // That --pe finds no firmware to replace is news only if it finds none at all.
    if (count == points_.size() || !text.starts_with("--pe")) notices_.push_back(text);
  }
  for (std::size_t point = 0; point < points_.size(); ++point) {
    progress_.preparing(point, points_.size());
    with_note("at the point " + points_.name(point), [&] { plan_point(point); });
  }
  check_columns(points_, declared_figures_);
  const auto add = [this](const auto& more) { notices_.insert(notices_.end(), more.begin(), more.end()); };
  add(points_.notices());
  add(program_notices_);
  add(check_parameters(parameters_, declared_parameters_, points_.is_altered()));
  notice_axes_without_effect();
}

// A flat line would otherwise read as a finding.
void SweepRunner::notice_axes_without_effect() {
  const std::size_t trials_per_point = trials_.size() / points_.size();
  const auto runs_at = [&](std::size_t point) {
    const Trial& trial = trials_[point * trials_per_point];
    return std::pair(trial.run, trial.baseline);
  };
  const bool has_firmware =
      std::ranges::any_of(trials_, [](const Trial& trial) { return trial.run->config.has_firmware(); });
  std::size_t stride = points_.size();
  for (const Axis& axis : points_.sweep().axes) {
    const std::size_t values = axis.choices.size();
    stride /= values;
    bool matters = values == 1;
    for (std::size_t point = 0; point < points_.size() && !matters; ++point) {
      matters = point / stride % values != 0 && runs_at(point) != runs_at(point - stride);
    }
    if (matters) continue;
    notices_.push_back(fmt::format("the axis {} changes nothing, since all its values give the same runs{}",
                                   in_quotes(axis.name), has_firmware ? "" : "; no point has pe.firmware"));
  }
}

void SweepRunner::note(const Experiment& experiment) {
  for (const Setting& setting : experiment.parameters) {
    if (std::ranges::count(parameters_, setting.key, &Setting::key) == 0) parameters_.push_back(setting);
  }
}

const Task& SweepRunner::add_run(const RunConfig& config) {
  Digest keys;
  for (const auto& [name, value] : key_values(config)) keys.add(name + '=' + to_toml(value));
  if (const auto known = by_keys_.find(keys.hex()); known != by_keys_.end()) return *known->second;

  const PreparedRun prepared = prepare_(config);
  program_notices_.insert(prepared.notices.begin(), prepared.notices.end());
  if (!prepared.replacement_notice.empty()) program_notices_.insert(prepared.replacement_notice);
  declared_parameters_.insert(prepared.parameters.begin(), prepared.parameters.end());
  declared_figures_.insert(prepared.figures.begin(), prepared.figures.end());
  const std::string digest = digest_of(config, prepared);
  Task*& run = by_content_[digest];
  if (run == nullptr) {
    run = &runs_.emplace_back(Task{config, digest, prepared.source_digest, std::ref(prepare_)});
    run->result = store_.find(*run);
    if (!run->result) waiting_.push_back(run);
  }
  return *(by_keys_[keys.hex()] = run);
}

void SweepRunner::simulate_waiting(const Executor& executor, std::size_t later) {
  if (waiting_.empty()) return;
  // An order that has nothing to do with the axes makes the first runs a fair sample, from which to tell the time left.
  std::ranges::sort(waiting_, {}, &Task::digest);
  progress_.expect(waiting_.size() + later);
  executor(std::exchange(waiting_, {}), progress_);
}

void SweepRunner::plan_point(std::size_t point) {
  const RunConfig config = points_.resolve(point).runs.front().config;
  const std::optional<Search>& search = points_.sweep().search;
  const Task* run = search ? nullptr : &add_run(config);
  const Task*& baseline = baselines_.emplace_back();
  if (points_.sweep().baseline) {
    with_note("in the baseline, which has only the victim; baseline = false goes without", [&] {
      const Experiment experiment = points_.resolve_baseline(point, config.victim());
      note(experiment);
      baseline = &add_run(experiment.runs.front().config);
    });
  }
  if (!search) return trials_.push_back({point, std::nullopt, run, baseline});

  const RunConfig lowest = with_share(point, config, search->min);
  std::vector<std::string> figures;
  with_note(fmt::format("with a share of {}; min under [search] sets the lowest", search->min),
            [&] { figures = prepare_(lowest).figures; });
  if (search->max_missed_deadlines && std::ranges::count(figures, kMissedDeadlines) == 0)
    search->origin.fail("the search bounds missed deadlines, and there is no task", kHowToAddTask);
  searches_.emplace_back(search->share_count(), search->scan);
  add_next_trials(point, config);
}

RunConfig SweepRunner::with_share(std::size_t point, RunConfig config, double share) const {
  for (const unsigned core : points_.searched_cores(point, config))
    find_key(share_key(config, core))->set(config, share);
  return config;
}

void SweepRunner::add_next_trials(std::size_t point, const RunConfig& config) {
  for (const std::size_t index : searches_[point].next()) {
    const double share = points_.sweep().search->share(index);
    with_note(fmt::format("with a share of {}; max under [search] sets the highest", share), [&] {
      trials_.push_back({point, share, &add_run(with_share(point, config, share)), baselines_[point]});
    });
    round_.emplace_back(trials_.back(), index);
  }
}

void SweepRunner::simulate(const Executor& executor) {
  if (points_.resolve(0).fidelity() != to_string(Fidelity::kFast)) progress_.advise_fast();
  searches_.empty() ? simulate_waiting(executor) : search(executor);
  progress_.make_way();
}

// All points take each step together, so that their runs can go in parallel.
void SweepRunner::search(const Executor& executor) {
  while (!round_.empty()) {
    std::size_t left = 0;
    for (const BudgetSearch& search : searches_) left += search.most_trials_left();
    simulate_waiting(executor, left - round_.size());
    for (const auto& [trial, index] : std::exchange(round_, {}))
      searches_[trial.point].record(index, trial.judge(*points_.sweep().search));
    for (std::size_t point = 0; point < searches_.size(); ++point) {
      if (searches_[point].most_trials_left() != 0) add_next_trials(point, points_.resolve(point).runs.front().config);
    }
  }
  std::ranges::sort(trials_, {}, [](const Trial& trial) { return std::tuple(trial.point, trial.share); });
}

std::string SweepRunner::name(const Trial& trial) const {
  if (!trial.share) return points_.name(trial.point);
  return fmt::format("{}{}={}", points_.sweep().axes.empty() ? "" : points_.name(trial.point) + ',', kShareAxis,
                     *trial.share);
}

RunConfig SweepRunner::config(const Trial& trial) const {
  RunConfig config = points_.resolve(trial.point).runs.front().config;
  return trial.share ? with_share(trial.point, config, *trial.share) : config;
}

}  // namespace vp::sweep
