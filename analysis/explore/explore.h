#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "analysis/check/observation.h"
#include "analysis/check/options.h"
#include "analysis/check/verdict.h"
#include "analysis/model/family.h"

namespace vp::cone {

inline constexpr std::size_t kMaxExploredFeatures = 16;

struct ExploreOptions {
  /// The observations share its error level.
  CheckOptions check{};
  /// Features that the search leaves on, and off.
  std::vector<std::string> always{};
  std::vector<std::string> never{};
};

/// One model of the family, and what the observations say of it.
struct Member {
  /// All that are on, in the family's order.
  std::vector<std::string> features;
  /// Consistent, or "fitting", only if it is so with every observation.
  Outcome outcome = Outcome::kConsistent;
  /// Unless it fits: the observation that decided, and the constraint that it broke or why it is inconclusive.
  std::size_t observation = 0;
  std::string reason{};
  /// Refuted with no check of its own, as it obeys a constraint that was found broken for another member.
  bool pruned = false;
};

/// A feature that every fitting member has.
struct NeededFeature {
  std::string name;
  /// The largest fitting member less this feature, as an index into the members: it shows why.
  std::size_t member_without = 0;
};

/// A member is named by its index into `members`.
struct Exploration {
  std::vector<Member> members;
  /// The fitting members that contain no other fitting member, the smallest first.
  std::vector<std::size_t> minimal;

  // The searched features, if any member fits: those in every fitting member, in some, and in none.
  std::vector<NeededFeature> needed;
  std::vector<std::string> undecided;
  std::vector<std::string> ruled_out;

  /// Sets of two or more members that have one cone on the counters that the observations measure.
  std::vector<std::vector<std::size_t>> indistinguishable;
  /// Members whose cones were too costly to compare.
  std::vector<std::size_t> uncompared;
};

/// Decides every member of the family, since a feature may take paths away as well as add them. The observations have
/// the family's counters. Throws InputError beyond kMaxExploredFeatures, and for a member that is not a valid model.
Exploration explore(const Family& family, std::span<const Observation> observations,
                    const ExploreOptions& options = {});

}  // namespace vp::cone
