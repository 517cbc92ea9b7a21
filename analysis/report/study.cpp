#include "analysis/report/study.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "common/text.h"

namespace vp::cone {
namespace {

Outcome gravest(const std::vector<Outcome>& outcomes) {
  for (const Outcome outcome : {Outcome::kRefuted, Outcome::kInconclusive}) {
    if (std::ranges::count(outcomes, outcome) != 0) return outcome;
  }
  return Outcome::kConsistent;
}

std::vector<Outcome> outcomes_of(const std::vector<Verdict>& verdicts) {
  std::vector<Outcome> outcomes(verdicts.size());
  std::ranges::transform(verdicts, outcomes.begin(), &Verdict::outcome);
  return outcomes;
}

std::vector<Outcome> outcomes_of_models(const Study& study) {
  std::vector<Outcome> outcomes(study.models.size());
  for (std::size_t model = 0; model < outcomes.size(); ++model) outcomes[model] = study.outcome(model);
  return outcomes;
}

// The same whatever the order of a model's counters, and whichever side of an equality is too large.
using ConstraintKey = std::pair<bool, std::map<std::string, mpz_class>>;

ConstraintKey key_of(const Violation& violation) {
  std::map<std::string, mpz_class> terms;
  for (const NamedTerm& term : violation.constraint) terms[term.counter] = term.value;
  if (violation.equality && terms.begin()->second < 0) {
    for (auto& [counter, value] : terms) value = -value;
  }
  return {violation.equality, std::move(terms)};
}

std::vector<std::size_t> distinct(const BrokenConstraint& broken, std::size_t BrokenConstraint::Case::*member) {
  std::set<std::size_t> indices;
  for (const BrokenConstraint::Case& each : broken.cases) indices.insert(each.*member);
  return {indices.begin(), indices.end()};
}

bool obeys(const Verdict& verdict, const Violation& constraint) {
  const auto lists_it = [&](const std::vector<std::string>& texts) {
    return std::ranges::find(texts, constraint.text) != texts.end();
  };
  // With other counters measured, an observation has other constraints. Only if all of them hold does this one follow.
  if (verdict.outcome != Outcome::kConsistent) return lists_it(verdict.tested) && !lists_it(verdict.in_doubt);
  const auto is_unmeasured = [&](const NamedTerm& term) {
    return std::ranges::count(verdict.unmeasured, term.counter) != 0;
  };
  return !lists_it(verdict.untested) && std::ranges::none_of(constraint.constraint, is_unmeasured);
}

std::vector<std::size_t> inconclusive_observations(const BrokenConstraint& broken, const Study& study) {
  // Each model writes it in the order of its own counters.
  std::map<std::size_t, const Violation*> by_model;
  for (const BrokenConstraint::Case& each : broken.cases) by_model.emplace(each.model, each.violation);
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < study.observations.size(); ++i) {
    const auto is_obeyed = [&](const auto& each) { return obeys(study.verdicts[each.first][i], *each.second); };
    if (!std::ranges::binary_search(broken.observations, i) && std::ranges::none_of(by_model, is_obeyed)) {
      open.push_back(i);
    }
  }
  return open;
}

VerdictMatrix::Row constraint_row(const BrokenConstraint& broken, std::size_t observations) {
  VerdictMatrix::Row row{broken.worst().text, std::vector(observations, Outcome::kConsistent), broken.decided};
  for (const std::size_t observation : broken.inconclusive) row.cells[observation] = Outcome::kInconclusive;
  for (const std::size_t observation : broken.observations) row.cells[observation] = Outcome::kRefuted;
  return row;
}

}  // namespace

Outcome Study::outcome(std::size_t model) const { return gravest(outcomes_of(verdicts[model])); }
Outcome Study::outcome() const { return gravest(outcomes_of_models(*this)); }

std::string outcome_counts(const Study& study) {
  const bool one = study.models.size() == 1;
  const std::vector<Outcome> outcomes = one ? outcomes_of(study.verdicts.front()) : outcomes_of_models(study);
  return fmt::format(
      "{}{}: {} refuted, {} inconclusive, {} consistent", one ? "" : counted(study.models.size(), "model") + " on ",
      counted(study.observations.size(), "observation"), std::ranges::count(outcomes, Outcome::kRefuted),
      std::ranges::count(outcomes, Outcome::kInconclusive), std::ranges::count(outcomes, Outcome::kConsistent));
}

std::vector<std::string> short_names(const std::vector<std::string>& paths) {
  std::vector<std::string_view> names(paths.begin(), paths.end());
  if (std::ranges::count(paths, paths.front()) == std::ssize(paths)) return paths;
  // Takes `part` off the start or the end, if every name has it there and has more.
  const auto strip = [&names](std::string_view part, bool at_start) {
    const auto has_it = [=](std::string_view name) {
      return name.size() > part.size() && (at_start ? name.starts_with(part) : name.ends_with(part));
    };
    if (part.empty() || !std::ranges::all_of(names, has_it)) return false;
    for (std::string_view& name : names) name = name.substr(at_start ? part.size() : 0, name.size() - part.size());
    return true;
  };
  const auto last_part = [&names](char mark) {
    return names.front().substr(std::min(names.front().rfind(mark), names.front().size()));
  };
  while (strip(names.front().substr(0, names.front().find('/') + 1), true)) continue;
  // The workloads of one table are "FILE[COLUMN=VALUE]".
  const std::string_view table = names.front().substr(0, names.front().find('=', names.front().find('[')) + 1);
  if (strip(table, true)) {
    strip("]", false);
  } else if (!strip(last_part('/'), false)) {
    strip(last_part('.'), false);
  }
  return {names.begin(), names.end()};
}

std::vector<BrokenConstraint> broken_constraints(const Study& study, std::optional<std::size_t> model) {
  std::vector<BrokenConstraint> all;
  std::map<ConstraintKey, std::size_t> places;
  for (std::size_t row = model.value_or(0); row < (model ? *model + 1 : study.models.size()); ++row) {
    for (std::size_t column = 0; column < study.observations.size(); ++column) {
      for (const Violation& violation : study.verdicts[row][column].violations) {
        const auto [place, is_new] = places.try_emplace(key_of(violation), all.size());
        if (is_new) all.emplace_back();
        all[place->second].cases.push_back({row, column, &violation});
      }
    }
  }
  for (BrokenConstraint& broken : all) {
    std::ranges::stable_sort(broken.cases, std::greater(), [](const auto& each) { return each.violation->excess; });
    broken.models = distinct(broken, &BrokenConstraint::Case::model);
    broken.observations = distinct(broken, &BrokenConstraint::Case::observation);
    broken.inconclusive = inconclusive_observations(broken, study);
    broken.decided = study.observations.size() - broken.inconclusive.size();
  }
  std::ranges::stable_sort(all, std::greater(), [](const BrokenConstraint& broken) { return broken.cases.size(); });
  return all;
}

std::size_t VerdictMatrix::Row::refuted() const { return std::ranges::count(cells, Outcome::kRefuted); }

VerdictMatrix verdict_matrix(const Study& study) {
  VerdictMatrix matrix{.heading = "Model", .columns = short_names(study.observations), .rows = {}};
  const std::vector<std::string> names = short_names(study.models);
  for (std::size_t model = 0; model < names.size(); ++model) {
    matrix.rows.push_back({names[model], outcomes_of(study.verdicts[model]), study.observations.size()});
  }
  if (names.size() > 1) return matrix;

  matrix.heading = "Constraint";
  matrix.rows.front().name = "the whole model";
  for (const BrokenConstraint& broken : broken_constraints(study)) {
    matrix.rows.push_back(constraint_row(broken, study.observations.size()));
  }
  return matrix;
}

}  // namespace vp::cone
