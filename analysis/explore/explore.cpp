#include "analysis/explore/explore.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <utility>

#include "analysis/check/checker.h"
#include "analysis/check/measured_cone.h"
#include "analysis/model/constraints.h"
#include "analysis/model/paths.h"
#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp::cone {
namespace {

/// A constraint row.v <= 0 that an observation breaks.
struct BrokenConstraint {
  Vector row;
  /// What one request in flight was allowed to add to it.
  mpz_class slack;
  std::size_t observation = 0;
};

/// A member's index has a bit for each searched feature.
class Explorer {
 public:
  Explorer(const Family& family, std::span<const Observation> observations, const ExploreOptions& options)
      : family_(family), observations_(observations), check_options_(options.check), measured_(family.counters.size()) {
    check_options_.observations = observations.size();
    choose_features(options);
    for (const Observation& observation : observations) {
      for (std::size_t counter = 0; counter < measured_.size(); ++counter) {
        if (observation.measured(counter)) measured_[counter] = true;
      }
    }
  }

  Exploration run() && {
    result_.members.resize(std::size_t{1} << searched_.size());
    by_size_.resize(result_.members.size());
    std::iota(by_size_.begin(), by_size_.end(), 0);
    std::stable_sort(by_size_.begin(), by_size_.end(), is_smaller);
    // More features mostly give a larger cone, and what refutes that refutes most of the smaller ones too.
    std::for_each(by_size_.rbegin(), by_size_.rend(), [this](std::size_t index) { decide(index); });
    admit_irrefutable();
    find_minimal();
    weigh_features();
    list_equal_cones();
    return std::move(result_);
  }

 private:
  static bool is_smaller(std::size_t first, std::size_t second) {
    return std::pair{std::popcount(first), first} < std::pair{std::popcount(second), second};
  }
  bool fits(std::size_t index) const { return result_.members[index].outcome == Outcome::kConsistent; }

  void choose_features(const ExploreOptions& options) {
    always_.resize(family_.features.size());
    for (const std::string& name : options.always) always_[feature_index(family_, name)] = true;
    std::vector<bool> fixed = always_;
    for (const std::string& name : options.never) {
      const std::size_t feature = feature_index(family_, name);
      if (always_[feature]) {
        throw InputError(fmt::format("the feature {} cannot be both on and off", in_quotes(name)),
                         {.hint = "give it to only one of --feature and --without"});
      }
      fixed[feature] = true;
    }
    for (std::size_t feature = 0; feature < fixed.size(); ++feature) {
      if (!fixed[feature]) searched_.push_back(feature);
    }
    if (searched_.size() > kMaxExploredFeatures) {
      throw InputError(fmt::format("there are {} features to search, more than the limit of {}", searched_.size(),
                                   kMaxExploredFeatures),
                       {.where = family_.name, .hint = "hold some on with --feature, or off with --without"});
    }
  }

  std::vector<std::string> features_of(std::size_t index) const {
    std::vector<bool> on = always_;
    for (std::size_t bit = 0; bit < searched_.size(); ++bit) on[searched_[bit]] = (index >> bit & 1U) != 0;
    std::vector<std::string> names;
    for (std::size_t feature = 0; feature < on.size(); ++feature) {
      if (on[feature]) names.push_back(family_.features[feature]);
    }
    return names;
  }

  Model model_of(const Member& member) const {
    try {
      return instantiate(family_, member.features);
    } catch (const InputError& error) {
      InputError::Details details = error.details();
      details.notes.push_back("the features on are: " +
                              (member.features.empty() ? "none" : name_list(member.features)));
      throw InputError(error.what(), details);
    }
  }

  void decide(std::size_t index) {
    Member& member = result_.members[index];
    member.features = features_of(index);
    Model model = model_of(member);
    if (std::optional<Constraints> cone = try_constraints_of(project(model, measured_))) {
      cones_[{std::move(cone->equalities), std::move(cone->inequalities)}].push_back(index);
    } else {
      result_.uncompared.push_back(index);
    }
    if (!prune(model, member) && check(std::move(model), member)) irrefutable_.push_back(index);
  }

  bool prune(const Model& model, Member& member) const {
    const bool allows_in_flight = check_options_.requests_in_flight() != 0;
    for (const BrokenConstraint& broken : broken_) {
      if (best_path(model, broken.row).value > 0) continue;
      if (allows_in_flight && best_piece(model, broken.row) > broken.slack) continue;
      member.outcome = Outcome::kRefuted;
      member.observation = broken.observation;
      member.reason = format_constraint(family_.counters, broken.row, false);
      member.pruned = true;
      return true;
    }
    return false;
  }

  /// Whether it is inconclusive only because it has no constraint, even on counters that were not measured.
  bool check(Model model, Member& member) {
    Checker checker(std::move(model));
    bool only_irrefutable = true;
    for (std::size_t index = 0; index < observations_.size() && member.outcome != Outcome::kRefuted; ++index) {
      const Verdict verdict = checker.check(observations_[index], check_options_);
      if (verdict.outcome == Outcome::kConsistent) continue;
      if (verdict.outcome == member.outcome && (verdict.irrefutable || !only_irrefutable)) continue;
      only_irrefutable = only_irrefutable && verdict.irrefutable;
      member.outcome = verdict.outcome;
      member.observation = index;
      member.reason = verdict.violations.empty() ? verdict.reason : verdict.violations.front().text;
      for (const Violation& violation : verdict.violations) remember(checker.model(), violation, index);
    }
    return member.outcome == Outcome::kInconclusive && only_irrefutable &&
           !MeasuredCone(checker.model(), CounterSet(measured_.size(), true)).can_be_refuted();
  }

  /// A feature may lift the last constraint. If the data refute other members, they have put that feature to the test.
  void admit_irrefutable() {
    if (broken_.empty()) return;
    for (const std::size_t index : irrefutable_) result_.members[index] = {.features = features_of(index)};
  }

  void remember(const Model& model, const Violation& violation, std::size_t observation) {
    Vector row(model.counters.size());
    for (const NamedTerm& term : violation.constraint) {
      row[std::find(model.counters.begin(), model.counters.end(), term.counter) - model.counters.begin()] = term.value;
    }
    mpz_class slack = best_piece(model, row);
    broken_.push_back({.row = std::move(row), .slack = std::move(slack), .observation = observation});
  }

  void find_minimal() {
    std::vector<bool> contains_fit(result_.members.size());
    for (const std::size_t index : by_size_) {
      bool below = false;
      for (std::size_t bit = 1; bit <= index; bit <<= 1U)
        below = below || ((index & bit) != 0 && contains_fit[index ^ bit]);
      contains_fit[index] = below || fits(index);
      if (fits(index) && !below) result_.minimal.push_back(index);
    }
  }

  void weigh_features() {
    std::vector<std::size_t> fitting = by_size_;
    std::erase_if(fitting, [this](std::size_t index) { return !fits(index); });
    if (fitting.empty()) return;
    for (std::size_t bit = 0; bit < searched_.size(); ++bit) {
      const std::string& name = family_.features[searched_[bit]];
      const auto has_it = [bit](std::size_t index) { return (index >> bit & 1U) != 0; };
      if (std::all_of(fitting.begin(), fitting.end(), has_it)) {
        result_.needed.push_back({.name = name, .member_without = fitting.back() ^ (std::size_t{1} << bit)});
      } else {
        (std::any_of(fitting.begin(), fitting.end(), has_it) ? result_.undecided : result_.ruled_out).push_back(name);
      }
    }
  }

  void list_equal_cones() {
    for (auto& [cone, members] : cones_) {
      std::sort(members.begin(), members.end(), is_smaller);
      if (members.size() > 1) result_.indistinguishable.push_back(std::move(members));
    }
    std::sort(result_.indistinguishable.begin(), result_.indistinguishable.end(),
              [](const auto& first, const auto& second) { return is_smaller(first.front(), second.front()); });
    std::sort(result_.uncompared.begin(), result_.uncompared.end(), is_smaller);
  }

  const Family& family_;
  std::span<const Observation> observations_;
  CheckOptions check_options_;
  std::vector<bool> measured_;
  std::vector<bool> always_;
  std::vector<std::size_t> searched_;
  std::vector<std::size_t> by_size_;
  std::vector<BrokenConstraint> broken_;
  std::vector<std::size_t> irrefutable_;
  /// By equalities and facets, whose form is canonical.
  std::map<std::pair<std::vector<Vector>, std::vector<Vector>>, std::vector<std::size_t>> cones_;
  Exploration result_;
};

}  // namespace

Exploration explore(const Family& family, std::span<const Observation> observations, const ExploreOptions& options) {
  return Explorer(family, observations, options).run();
}

}  // namespace vp::cone
