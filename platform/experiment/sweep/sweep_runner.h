#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "platform/experiment/executor.h"
#include "platform/experiment/progress.h"
#include "platform/experiment/sweep/budget_search.h"
#include "platform/experiment/sweep/sweep.h"

namespace vp::sweep {

/// Shows how many runs are done, and the time left.
class SweepProgress : public Progress {
 public:
  using Progress::Progress;

  void preparing(std::size_t point, std::size_t points);
  /// So many runs are still to be simulated.
  void expect(std::size_t runs);
  void running(std::size_t tasks) override;
  void ended(const Task& task) override;

 private:
  Time start_;
  std::size_t done_ = 0;
  std::size_t unfinished_ = 0;
  std::size_t total_ = 0;
};

/// A row of the table: a point, or in a search one share of a point.
struct Trial {
  std::size_t point = 0;
  std::optional<double> share{};
  const Task* run = nullptr;
  /// Null in a sweep without baselines.
  const Task* baseline = nullptr;

  /// Only if both finished.
  std::optional<double> slowdown() const;
  /// Only if the run finished, and gave that figure.
  std::optional<double> missed_deadlines() const;
  BudgetSearch::Finding judge(const Search& search) const;
};

/// The trials of a sweep, from their planning until all have been simulated. Runs with the same content are one, and
/// the store answers for those that it knows.
class SweepRunner {
 public:
  /// Prepares every point, so that a mistake in any shows before the first runs. Throws InputError.
  SweepRunner(const SweepPoints& points, Preparer prepare, const RunStore& store, SweepProgress& progress);

  void simulate(const Executor& executor);

  const SweepPoints& points() const { return points_; }
  /// The distinct ones.
  const std::deque<Task>& runs() const { return runs_; }
  const std::vector<std::string>& notices() const { return notices_; }
  /// The paths of the figures that only some runs give.
  const std::set<std::string>& declared_figures() const { return declared_figures_; }
  /// By point, and then by share. Before simulate(), a search has only those of its scan.
  const std::vector<Trial>& trials() const { return trials_; }
  /// One for each point, if the sweep has a search.
  const std::vector<BudgetSearch>& searches() const { return searches_; }

  std::string name(const Trial& trial) const;
  RunConfig config(const Trial& trial) const;

 private:
  /// Builds and checks the run's programs. Throws InputError.
  const Task& add_run(const RunConfig& config);
  /// `later` more may follow.
  void simulate_waiting(const Executor& executor, std::size_t later = 0);
  void plan_point(std::size_t point);
  void note(const Experiment& experiment);
  void notice_axes_without_effect();
  RunConfig with_share(std::size_t point, RunConfig config, double share) const;
  void add_next_trials(std::size_t point, const RunConfig& config);
  void search(const Executor& executor);

  const SweepPoints& points_;
  Preparer prepare_;
  const RunStore& store_;
  SweepProgress& progress_;
  std::deque<Task> runs_;
  /// The first spares a baseline from being prepared again for each of its points.
  std::map<std::string, Task*> by_keys_;
  std::map<std::string, Task*> by_content_;
  std::vector<Task*> waiting_;
  std::vector<Trial> trials_;
  std::vector<const Task*> baselines_;
  std::vector<BudgetSearch> searches_;
  /// The trials of the present round of a search, each with the index of its share.
  std::vector<std::pair<Trial, std::size_t>> round_;
  std::vector<std::string> notices_;
  std::vector<Setting> parameters_;
  /// What the programs of all runs have between them.
  std::set<std::string> program_notices_;
  std::set<std::string> declared_parameters_;
  std::set<std::string> declared_figures_;
};

}  // namespace vp::sweep
