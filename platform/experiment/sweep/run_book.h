#pragma once

#include <deque>
#include <set>
#include <string>
#include <unordered_map>

#include "platform/experiment/sweep/run_cache.h"
#include "platform/experiment/sweep/sweep_progress.h"

namespace vp::sweep {

struct BookedRun {
  Task task{};
  std::optional<RunResult> result{};
  /// Why there is no result, once it has been tried.
  std::string fault{};
  bool timed_out = false;

  bool finished() const { return result && result->status == RunStatus::kFinished; }
  /// A result's status, "timeout" or "fault".
  std::string_view status() const;
};

/// What the programs and configurations of all runs have between them.
struct Declared {
  std::set<std::string> notices;
  std::set<std::string> parameters;
  /// The paths of results that only some runs have: metrics and profiled functions.
  std::set<std::string> results;
};

/// The distinct runs of a sweep. Those with the same content are one, and the cache answers for those that it knows.
class RunBook {
 public:
  RunBook(const Engine& engine, const RunCache& cache) : engine_(engine), cache_(cache) {}

  /// Builds and checks the run's programs. Throws InputError. The run lives as long as the book.
  const BookedRun& add(const RunConfig& config);
  /// The same, for a run that may never be needed.
  void check(const RunConfig& config) const { engine_.prepare(config); }

  /// Simulates those that have no outcome yet. `later` more may follow.
  void simulate(const Executor& executor, SweepProgress& progress, std::size_t later = 0);

  const Declared& declared() const { return declared_; }
  std::size_t size() const { return runs_.size(); }
  std::size_t cached() const { return cached_; }

 private:
  void note(const RunConfig& config, const PreparedRun& prepared);

  const Engine& engine_;
  const RunCache& cache_;
  std::deque<BookedRun> runs_;
  /// The first spares a baseline from being prepared again for each of its points.
  std::unordered_map<std::string, BookedRun*> by_keys_;
  std::unordered_map<std::string, BookedRun*> by_content_;
  std::vector<BookedRun*> waiting_;
  std::size_t cached_ = 0;
  Declared declared_;
};

}  // namespace vp::sweep
