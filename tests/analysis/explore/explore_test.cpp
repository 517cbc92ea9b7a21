#include "analysis/explore/explore.h"

#include <gmock/gmock.h>

#include "analysis/check/checker.h"
#include "tests/analysis/explore/synthetic_data.h"
#include "tests/common/scratch_folder.h"

namespace vp::cone {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using Names = std::vector<std::string>;

/// Either Retry or Twice lets b exceed a, Drop takes that away again, and only c shows Hidden.
constexpr std::string_view kFamily = R"(FEATURES { Retry; Twice; Drop; Hidden; }
FLOW {
    incr a;
    switch First { Hit => done; Miss => incr b; };
    if Hidden { switch Seen { Yes => incr c; No => pass; }; };
    if Drop { done; };
    switch Again { No => pass; Retried if Retry => incr b; Doubled if Twice => incr b; };
})";
const ExploreOptions kExactly = {.check = {.exact = true}};

Observation one_sample(const std::vector<std::optional<std::uint64_t>>& counts) {
  Observation observation(counts.size());
  observation.add(counts);
  return observation;
}

std::vector<Names> sets_of(const Exploration& found, const std::vector<std::size_t>& indices) {
  std::vector<Names> sets;
  sets.reserve(indices.size());
  for (const std::size_t index : indices) sets.push_back(found.members[index].features);
  return sets;
}

std::vector<std::vector<Names>> equal_cones(const Exploration& found) {
  std::vector<std::vector<Names>> classes;
  for (const std::vector<std::size_t>& indices : found.indistinguishable) classes.push_back(sets_of(found, indices));
  return classes;
}

TEST(Explore, AMemberWithoutConstraintsFitsOnlyIfTheDataRefuteAnother) {
  const Family family = parse_family(R"(FEATURES { Prefetch; }
FLOW { switch Kind { Load => incr loads; Ahead if Prefetch => pass; }; switch Tag { Hit => pass; Miss => incr misses; }; })");
  const Exploration tested = explore(family, std::vector{one_sample({10, 15})}, kExactly);
  EXPECT_THAT(sets_of(tested, tested.minimal), ElementsAre(Names{"Prefetch"}));
  const Exploration untested = explore(family, std::vector{one_sample({10, std::nullopt})}, kExactly);
  EXPECT_THAT(untested.members, testing::Each(Field(&Member::outcome, Outcome::kInconclusive)));
}

TEST(Explore, ListsEveryMinimalSetThoughAFeatureTakesPathsAway) {
  const Exploration found = explore(parse_family(kFamily), std::vector{one_sample({10, 15, 0})}, kExactly);
  EXPECT_THAT(sets_of(found, found.minimal), ElementsAre(Names{"Retry"}, Names{"Twice"}));
  EXPECT_THAT(found.needed, IsEmpty());
  EXPECT_THAT(found.undecided, ElementsAre("Retry", "Twice", "Hidden"));
  EXPECT_THAT(found.ruled_out, ElementsAre("Drop"));
  EXPECT_THAT(equal_cones(found), Contains(ElementsAre(Names{"Retry"}, Names{"Twice"}, Names{"Retry", "Twice"})));
}

TEST(Explore, AModelMustFitEveryObservation) {
  const Exploration found =
      explore(parse_family(kFamily), std::vector{one_sample({10, 15, 0}), one_sample({10, 5, 3})}, kExactly);
  EXPECT_THAT(sets_of(found, found.minimal), ElementsAre(Names{"Retry", "Hidden"}, Names{"Twice", "Hidden"}));
  ASSERT_THAT(found.needed, ElementsAre(Field(&NeededFeature::name, "Hidden")));
  EXPECT_EQ(found.members[found.needed[0].member_without].observation, 1U);
}

TEST(Explore, ComparesConesOnTheMeasuredCountersOnly) {
  ExploreOptions options = kExactly;
  options.always = {"Retry"};
  options.never = {"Twice", "Drop"};
  const Family family = parse_family(kFamily);
  EXPECT_THAT(equal_cones(explore(family, std::vector{one_sample({10, 15, 0})}, options)), IsEmpty());
  EXPECT_THAT(equal_cones(explore(family, std::vector{one_sample({10, 15, {}})}, options)),
              ElementsAre(ElementsAre(Names{"Retry"}, Names{"Retry", "Hidden"})));
}

TEST(Explore, AnInconclusiveModelDoesNotFit) {
  const Exploration found = explore(parse_family(kFamily), std::vector{one_sample({10, 15, 0})});
  EXPECT_THAT(found.minimal, IsEmpty());
  EXPECT_THAT(found.members, testing::Each(Field(&Member::outcome, Outcome::kInconclusive)));
}

TEST(Explore, RefusesWhatItCannotSearch) {
  const std::vector observations = {one_sample({1})};
  const Family large = parse_family("FEATURES { A;B;C;D;E;F;G;H;I;J;K;L;M;N;O;P;Q; } FLOW { incr a; }");
  EXPECT_THAT(error_of([&] { explore(large, observations); }),
              HasSubstr("17 features to search, more than the limit of 16"));
  EXPECT_THAT(error_of([&] { explore(large, observations, {.always = {"A"}, .never = {"a"}}); }),
              HasSubstr("both on and off"));
  const Family broken = parse_family("FEATURES { X; } FLOW { switch P { A if not X => incr a; }; }");
  EXPECT_THAT(error_of([&] { explore(broken, observations); }), HasSubstr("the features on are: X"));
}

class SyntheticHaswell : public testing::Test {
 protected:
  Exploration explore_data_from(const Names& features) {
    const std::vector<bool> measured = modelled_counters(family);
    for (const auto& workload : synthetic_workloads(project(instantiate(family, features), measured), 30)) {
      Observation& observation = observations.emplace_back(measured.size());
      for (const Signature& sample : workload) {
        std::vector<std::optional<std::uint64_t>> counts(measured.size());
        for (std::size_t counter = 0, next = 0; counter < counts.size(); ++counter) {
          if (measured[counter]) counts[counter] = sample[next++];
        }
        observation.add(counts);
      }
    }
    return explore(family, observations, {.never = {"Abort", "Replay"}});
  }

  Family family = load_family(VP_SOURCE_DIR "/analysis/models/haswell.fdl");
  std::vector<Observation> observations;
};

TEST_F(SyntheticHaswell, DataFromM4LeadToM8WhichNoDataTellFromIt) {
  const Names m4 = {"Prefetch", "Merging", "EarlyPsc", "Pml4eCache", "Bypass"};
  const Names m8 = {"Prefetch", "Merging", "EarlyPsc", "Bypass"};
  const Exploration found = explore_data_from(m4);
  EXPECT_THAT(sets_of(found, found.minimal), ElementsAre(m8));
  EXPECT_EQ(found.needed.size(), m8.size());
  EXPECT_THAT(found.undecided, ElementsAre("Pml4eCache"));
  EXPECT_THAT(equal_cones(found), Contains(ElementsAre(m8, m4)));
}

TEST_F(SyntheticHaswell, DataFromAMemberLeadToItAndPruningAgreesWithChecking) {
  const Exploration found = explore_data_from({"Prefetch", "Merging"});
  EXPECT_THAT(sets_of(found, found.minimal), ElementsAre(Names{"Prefetch", "Merging"}));
  std::size_t pruned = 0;
  for (const Member& member : found.members) {
    if (!member.pruned) continue;
    ++pruned;
    Checker checker(instantiate(family, member.features));
    EXPECT_EQ(checker.check(observations[member.observation], {.observations = observations.size()}).outcome,
              Outcome::kRefuted);
  }
  EXPECT_GT(pruned, found.members.size() / 2);
}

}  // namespace
}  // namespace vp::cone
