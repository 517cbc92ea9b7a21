#pragma once

#include <deque>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>

#include "platform/experiment/run_store.h"
#include "platform/experiment/sweep/sweep_progress.h"

namespace vp::sweep {

/// What the programs and configurations of all runs have between them.
struct Declared {
  std::set<std::string> notices;
  std::set<std::string> parameters;
  /// The paths of results that only some runs have: metrics and profiled functions.
  std::set<std::string> results;
};

/// The distinct runs of a sweep. Those with the same content are one, and the store answers for those that it knows.
class DistinctRuns {
 public:
  DistinctRuns(Preparer prepare, const RunStore& store) : prepare_(std::move(prepare)), store_(store) {}

  /// Builds and checks the run's programs. Throws InputError. The run lives as long as this.
  const Task& add(const RunConfig& config);
  /// The same, for a run that may never be needed.
  void check(const RunConfig& config) const { prepare_(config); }

  /// Simulates those that have no outcome yet. `later` more may follow.
  void simulate(const Executor& executor, SweepProgress& progress, std::size_t later = 0);

  const Declared& declared() const { return declared_; }
  std::size_t size() const { return runs_.size(); }
  std::size_t cached() const { return cached_; }

 private:
  void note(const PreparedRun& prepared);

  Preparer prepare_;
  const RunStore& store_;
  std::deque<Task> runs_;
  /// The first spares a baseline from being prepared again for each of its points.
  std::unordered_map<std::string, Task*> by_keys_;
  std::unordered_map<std::string, Task*> by_content_;
  std::vector<Task*> waiting_;
  std::size_t cached_ = 0;
  Declared declared_;
};

}  // namespace vp::sweep
