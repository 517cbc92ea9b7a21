#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "analysis/model/canonical.h"
#include "tests/analysis/model/helpers.h"
#include "tests/analysis/model/reference_hull.h"

namespace vp::cone {
namespace {

struct Column {
  std::vector<std::string> features;
  std::size_t directions = 0;
  std::size_t facets = 0;
};

const std::array<Column, 12> kColumns = {{
    {{}, 44, 27},
    {{"Prefetch"}, 45, 26},
    {{"Prefetch", "Merging", "EarlyPsc"}, 51, 19},
    {{"Prefetch", "Merging", "EarlyPsc", "Pml4eCache"}, 63, 19},
    {{"Prefetch", "Merging", "EarlyPsc", "Pml4eCache", "Bypass"}, 83, 19},
    {{"Merging", "EarlyPsc", "Pml4eCache", "Bypass"}, 82, 23},
    {{"Prefetch", "Merging", "Pml4eCache", "Bypass"}, 79, 21},
    {{"Prefetch", "EarlyPsc", "Pml4eCache", "Bypass"}, 77, 23},
    {{"Prefetch", "Merging", "EarlyPsc", "Bypass"}, 71, 19},
    {{"Merging", "EarlyPsc", "Bypass"}, 70, 23},
    {{"Prefetch", "Merging", "Bypass"}, 67, 21},
    {{"Prefetch", "EarlyPsc", "Bypass"}, 65, 23},
}};

class Haswell : public testing::Test {
 protected:
  /// By short names, such as "L.walk" for the loads' and "S.walk" for the stores'.
  using Terms = std::map<std::string, int>;

  Model member(const std::vector<std::string>& features) const {
    return project(instantiate(family_, features), modelled_counters(family_));
  }

  static std::string full_name(const std::string& name) {
    if (name == "refs") return "page_walker_loads";
    const std::string type = name.front() == 'L' ? "load" : "store";
    const std::string event = name.substr(2);
    if (event == "ret") return "mem_uops_retired.all_" + type + "s";
    if (event == "retmiss") return "mem_uops_retired.stlb_miss_" + type + "s";
    const std::map<std::string, std::string> events = {{"hit", "stlb_hit"},          {"hit4k", "stlb_hit_4k"},
                                                       {"hit2m", "stlb_hit_2m"},     {"walk", "miss_causes_a_walk"},
                                                       {"pde", "pde_cache_miss"},    {"done", "walk_completed"},
                                                       {"d4k", "walk_completed_4k"}, {"d2m", "walk_completed_2m_4m"},
                                                       {"d1g", "walk_completed_1g"}};
    return "dtlb_" + type + "_misses." + events.at(event);
  }

  Vector row(const Terms& terms) const {
    Vector coefficients(counters_.size());
    for (const auto& [name, value] : terms) {
      coefficients.at(std::find(counters_.begin(), counters_.end(), full_name(name)) - counters_.begin()) = value;
    }
    return coefficients;
  }

  void add_for_both_types(std::vector<Vector>& rows, const std::vector<Terms>& constraints) const {
    for (const std::string type : {"L.", "S."}) {
      for (const Terms& terms : constraints) {
        Terms typed;
        for (const auto& [name, value] : terms) typed[type + name] = value;
        rows.push_back(row(typed));
      }
    }
  }

  /// What m0 and m4 have in common.
  Constraints common_constraints() const {
    Constraints listed;
    add_for_both_types(listed.equalities, {{{"hit", 1}, {"hit4k", -1}, {"hit2m", -1}},
                                           {{"done", 1}, {"d4k", -1}, {"d2m", -1}, {"d1g", -1}}});
    for (const char* name : {"retmiss", "hit4k", "hit2m", "d4k", "d2m", "d1g"})
      add_for_both_types(listed.inequalities, {{{name, -1}}});
    add_for_both_types(
        listed.inequalities,
        {{{"retmiss", 1}, {"ret", -1}}, {{"done", 1}, {"walk", -1}}, {{"d2m", 1}, {"d1g", 1}, {"pde", -1}}});
    return listed;
  }

  /// Mutual containment: every path obeys the listed rows, and each facet of the paths' cone is one of them.
  static void expect_cone(const Model& model, const Constraints& listed) {
    for (const Vector& facet : listed.inequalities)
      EXPECT_EQ(best_path(model, facet).value, 0) << format_constraint(model.counters, facet, false);
    Budget budget(kMaxFacetSteps);
    EXPECT_TRUE(constraints_of(model) == canonical_form(listed, budget));
  }

  const Family& family() const { return family_; }

 private:
  Family family_ = load_family(VP_SOURCE_DIR "/analysis/models/haswell.fdl");
  std::vector<std::string> counters_ = member({}).counters;
};

std::size_t direction_count(const Model& model) {
  std::set<Signature> directions;
  for (Signature signature : signatures_of(model)) {
    std::int64_t divisor = 0;
    for (const std::int64_t count : signature) divisor = std::gcd(divisor, count);
    if (divisor == 0) continue;
    for (std::int64_t& count : signature) count /= divisor;
    directions.insert(signature);
  }
  return directions.size();
}

TEST_F(Haswell, TheTwelveModelsHaveTheirDirectionsAndFacets) {
  for (std::size_t index = 0; index < kColumns.size(); ++index) {
    SCOPED_TRACE("m" + std::to_string(index));
    const Model model = member(kColumns[index].features);
    const Constraints constraints = constraints_of(model);
    EXPECT_EQ(model.counters.size(), 23U);
    EXPECT_EQ(direction_count(model), kColumns[index].directions);
    EXPECT_EQ(constraints.equalities.size(), 4U);
    EXPECT_EQ(constraints.inequalities.size(), kColumns[index].facets);
    EXPECT_TRUE(constraints == reference_hull(signatures_of(model), model.counters.size()));
  }
}

TEST_F(Haswell, M0HasTheListedFacets) {
  Constraints listed = common_constraints();
  add_for_both_types(listed.inequalities, {{{"retmiss", 1}, {"done", -1}}, {{"pde", 1}, {"walk", -1}}});
  for (const Terms& load : {Terms{{"L.walk", 1}}, Terms{{"L.pde", 1}, {"L.d4k", 1}}}) {
    for (Terms bound : {Terms{{"S.walk", 1}}, Terms{{"S.pde", 1}, {"S.d4k", 1}}}) {
      bound.insert(load.begin(), load.end());
      bound.insert({{"L.d1g", 1}, {"S.d1g", 1}, {"refs", -1}});
      listed.inequalities.push_back(row(bound));
    }
  }
  listed.inequalities.push_back(row({{"refs", 1},
                                     {"L.walk", -1},
                                     {"L.pde", -3},
                                     {"L.d2m", 1},
                                     {"L.d1g", 2},
                                     {"S.walk", -1},
                                     {"S.pde", -3},
                                     {"S.d2m", 1},
                                     {"S.d1g", 2}}));
  expect_cone(member({}), listed);
  // They are also written as they are listed.
  EXPECT_THAT(constraints_of(member({})).inequalities, testing::UnorderedElementsAreArray(listed.inequalities));
}

TEST_F(Haswell, M4AndM8HaveTheListedFacets) {
  Constraints listed = common_constraints();
  listed.inequalities.push_back(row({{"refs", -1}}));
  expect_cone(member(kColumns[4].features), listed);
  expect_cone(member(kColumns[8].features), listed);
}

TEST_F(Haswell, AnAbortBreaksTheBoundsThatAssumeAWalkOrARead) {
  for (const Terms& terms : {Terms{{"L.pde", 1}, {"L.walk", -1}}, Terms{{"L.walk", 1}, {"refs", -1}}}) {
    EXPECT_EQ(best_path(member({}), row(terms)).value, 0);
    EXPECT_EQ(best_path(member({"Abort"}), row(terms)).value, 1);
  }
}

TEST_F(Haswell, AReplayCompletesAWalkWithFewerReadsThanItNeeds) {
  const Vector bound = row({{"L.pde", 1}, {"L.d4k", 1}, {"refs", -1}});
  EXPECT_EQ(best_path(member({}), bound).value, 0);
  EXPECT_EQ(best_path(member({"Replay"}), bound).value, 1);
}

TEST_F(Haswell, EveryMemberIsValidAndDrawsNoWarning) {
  const std::vector<std::string>& names = family().features;
  for (unsigned mask = 0; mask < 1U << names.size(); ++mask) {
    std::vector<std::string> on;
    for (std::size_t bit = 0; bit < names.size(); ++bit) {
      if ((mask >> bit & 1U) != 0) on.push_back(names[bit]);
    }
    EXPECT_THAT(lint(family(), instantiate(family(), on)), testing::IsEmpty()) << mask;
  }
}

}  // namespace
}  // namespace vp::cone
