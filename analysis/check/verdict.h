#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/check/observation.h"

namespace vp::cone {

enum class Outcome { kConsistent, kRefuted, kInconclusive };

/// "consistent", "refuted" or "inconclusive".
std::string_view to_string(Outcome outcome);

/// A counter's name with a coefficient or a count, which is never 0.
struct NamedTerm {
  std::string counter;
  mpz_class value;
};

/// A constraint a.v <= 0 that every path obeys, and that the data break. Both are verified in exact arithmetic.
struct Violation {
  /// Coprime, in the order of the model's counters. An equality has the sign that makes a.v positive on the data.
  std::vector<NamedTerm> constraint;
  bool equality = false;
  /// Such as "a <= b" or "a == b + c".
  std::string text;
  /// a.v on the totals of the observation, or of the window: by how many counts it fails.
  mpz_class excess;
  /// As the test that decided measured them. No value if it used none.
  std::optional<double> standard_errors;
  /// No value if the observation fails as a whole.
  std::optional<Window> window;
  /// That test, such as "t test of the mean; fails in 20 of 20 samples".
  std::string evidence;
  /// What the model lacks, such as "a path that counts more a than b".
  std::string repair;
};

/// How many requests took one path.
struct PathFlow {
  /// Each is "Property=Value", in the order of the path.
  std::vector<std::string> decisions;
  /// What one request counts, on the measured counters.
  std::vector<NamedTerm> signature;
  double requests = 0;
};

/// The smallest violation of a constraint that would have refuted the model, given the same noise.
struct Sensitivity {
  std::string text;
  /// a.v on the totals.
  double excess = 0;
  /// |a|.v on the totals, to compare it with.
  double terms = 0;
};

struct Verdict {
  Outcome outcome = Outcome::kInconclusive;
  /// One clause in lower case, without a full stop; so are the notes.
  std::string reason;
  std::uint64_t samples = 0;
  /// How many independent samples they are worth, given their autocorrelation.
  double effective_samples = 0;
  /// The counters that no sample has. They were projected away.
  std::vector<std::string> unmeasured;
  /// The worst first; empty unless refuted. If no facet fails alone, it holds a combination of facets that does.
  std::vector<Violation> violations;
  /// The texts of the model's constraints that too few samples have the counters for.
  std::vector<std::string> untested;
  /// Unless consistent: the texts of the constraints that were tested one by one. Others may be broken unseen.
  std::vector<std::string> tested;
  /// The texts of the constraints that the data seem to break, but not beyond doubt.
  std::vector<std::string> in_doubt;
  /// Whether it is inconclusive because the model allows any values of the counters that were measured together.
  bool irrefutable = false;
  /// If consistent, for the tightest constraint.
  std::optional<Sensitivity> sensitivity;
  /// The proof of a refutation: the first violation's constraint.
  std::vector<NamedTerm> certificate;
  /// If consistent and asked for: flows that give the totals, or the nearest point that the model allows. The largest
  /// comes first, and there are no more than the cone has dimensions.
  std::vector<PathFlow> flows;
  std::vector<std::string> notes;
};

}  // namespace vp::cone
