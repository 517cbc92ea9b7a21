#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "analysis/check/verdict.h"

namespace vp::cone {

/// The verdict of each observation on each model.
struct Study {
  std::vector<std::string> models;
  std::vector<std::string> observations;
  /// By model, and then by observation.
  std::vector<std::vector<Verdict>> verdicts;

  /// Refuted wins over inconclusive, and that over consistent.
  Outcome outcome(std::size_t model) const;
  Outcome outcome() const;
};

/// Such as "2 models: 1 refuted, 0 inconclusive, 1 consistent". With one model, it counts the observations.
std::string outcome_counts(const Study& study);

/// The names without the folders and the ending that all of them share.
std::vector<std::string> short_names(const std::vector<std::string>& paths);

/// One constraint, which several models may imply, and all the verdicts that name it.
struct BrokenConstraint {
  struct Case {
    std::size_t model = 0;
    std::size_t observation = 0;
    /// Points into the study.
    const Violation* violation = nullptr;
  };

  /// The largest excess first.
  std::vector<Case> cases;
  /// Those of the cases, ascending.
  std::vector<std::size_t> models;
  std::vector<std::size_t> observations;
  /// The other observations on which it was not tested, or is in doubt, ascending.
  std::vector<std::size_t> inconclusive;
  /// How many observations break it or obey it.
  std::size_t decided = 0;

  const Violation& worst() const { return *cases.front().violation; }
};

/// Of all models, or of one. Those with the most cases come first.
std::vector<BrokenConstraint> broken_constraints(const Study& study, std::optional<std::size_t> model = {});

/// Several models, or else one model and its broken constraints, by observations.
struct VerdictMatrix {
  struct Row {
    std::string name;
    /// A constraint is refuted where it is broken, and inconclusive where it was not tested to the end.
    std::vector<Outcome> cells;
    /// What refuted() is a part of: all cells of a model, and those of a constraint that are not inconclusive.
    std::size_t out_of = 0;

    std::size_t refuted() const;
  };

  std::string heading;
  std::vector<std::string> columns;
  std::vector<Row> rows;
};

VerdictMatrix verdict_matrix(const Study& study);

}  // namespace vp::cone
