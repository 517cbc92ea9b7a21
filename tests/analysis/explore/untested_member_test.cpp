#include <gmock/gmock.h>

#include "analysis/explore/explore.h"

namespace vp::cone {
namespace {

TEST(Explore, AMemberWhoseConstraintGoesUntestedStaysInconclusive) {
  // P widens a <= b to a <= b + c. The counters are b, c, a.
  const Family family = parse_family(R"(FEATURES { P; }
FLOW { switch K { L => incr b; Q if P => incr c; }; switch T { H => pass; M => incr a; }; })");
  const auto outcomes_with = [&](std::optional<std::uint64_t> c) {
    std::vector observations{Observation(3)};
    observations[0].add(std::vector<std::optional<std::uint64_t>>{1000, c, 2000});
    const Exploration found = explore(family, observations, {.check = {.exact = true}});
    return std::pair{found.members.at(0).outcome, found.members.at(1).outcome};
  };
  EXPECT_EQ(outcomes_with(std::nullopt), std::pair(Outcome::kRefuted, Outcome::kInconclusive));
  EXPECT_EQ(outcomes_with(1000), std::pair(Outcome::kRefuted, Outcome::kConsistent));
}

}  // namespace
}  // namespace vp::cone
