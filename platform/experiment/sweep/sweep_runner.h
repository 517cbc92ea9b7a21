#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/experiment/sweep/budget_search.h"
#include "platform/experiment/sweep/distinct_runs.h"
#include "platform/experiment/sweep/sweep_points.h"

namespace vp::sweep {

/// A row of the table: a point, or in a search one share of a point.
struct Trial {
  std::size_t point = 0;
  std::optional<double> share{};
  const Task* run = nullptr;
  /// Null in a sweep without baselines.
  const Task* baseline = nullptr;

  /// Only if both finished.
  std::optional<double> slowdown() const;
};

/// The trials of a sweep, from their planning until all have been simulated.
class SweepRunner {
 public:
  /// Prepares every point, so that a mistake in any shows before the first runs. Throws InputError.
  SweepRunner(const SweepPoints& points, Preparer prepare, const RunStore& store, SweepProgress& progress);

  void simulate(const Executor& executor);

  const SweepPoints& points() const { return points_; }
  const DistinctRuns& runs() const { return runs_; }
  const std::vector<std::string>& notices() const { return notices_; }
  /// By point, and then by share. Before simulate(), a search has only those of its scan.
  const std::vector<Trial>& trials() const { return trials_; }
  /// One for each point, if the sweep has a search.
  const std::vector<BudgetSearch>& searches() const { return searches_; }

  std::string name(const Trial& trial) const;
  RunConfig config(const Trial& trial) const;

 private:
  void plan_point(std::size_t point);
  void note(const Experiment& experiment);
  void notice_axes_without_effect();
  RunConfig with_share(std::size_t point, RunConfig config, double share) const;
  void add_next_trials(std::size_t point, const RunConfig& config);
  void search(const Executor& executor);

  const SweepPoints& points_;
  DistinctRuns runs_;
  SweepProgress& progress_;
  std::vector<Trial> trials_;
  std::vector<const Task*> baselines_;
  std::vector<BudgetSearch> searches_;
  /// The trials of the present round of a search, each with the index of its share.
  std::vector<std::pair<Trial, std::size_t>> round_;
  std::vector<std::string> notices_;
  std::vector<Setting> parameters_;
};

}  // namespace vp::sweep
