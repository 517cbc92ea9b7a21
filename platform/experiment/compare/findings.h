#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "platform/experiment/compare/snapshot.h"
#include "platform/experiment/compare/tolerances.h"

namespace vp::compare {

enum class Verdict { kMoved, kWithin, kBetter, kRegressed };

/// A figure that differs.
struct Move {
  std::string figure;
  double before = 0;
  /// None if it has gone.
  std::optional<double> after{};
  std::optional<Guard> guard{};
  Verdict verdict = Verdict::kMoved;
  /// On either side.
  bool partial = false;

  /// None if there is no such percentage.
  std::optional<double> percent() const;
};

/// A run of the old results, or one of their checks.
struct Case {
  std::string name;
  /// What fails it, other than a figure.
  std::vector<std::string> failures{};
  std::vector<Move> moves{};

  bool failed() const;
};

struct Findings {
  std::vector<Case> runs;
  std::vector<Case> checks{};
  std::size_t guarded_figures = 0;
  /// The runs in which each key went from one value to another.
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<std::string>> changed_keys{};
  std::vector<std::string> notes{};

  bool failed() const;
};

struct Scope {
  /// Not only the main figures.
  bool all_figures = false;
  /// A changed fidelity is only named, and what the new results lack is passed over.
  bool across_fidelities = false;
};

Findings find_changes(const Snapshot& before, const Snapshot& after, const Tolerances& tolerances, const Scope& scope);

}  // namespace vp::compare
