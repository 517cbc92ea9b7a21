// `vp cone constraints`, `explore` and `draw`, through the real program.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class ModelCommands : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    write("tlb.fdl", R"(FEATURES { Retry; Idle; }
        FLOW { incr loads;
               switch Tlb { Hit => done; Miss => incr misses; incr walks; };
               if Retry { switch Again { Yes => incr walks; No => pass; }; };
               if Idle { do Wait; }; })");
  }

  static Exited run_cone(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "cone");
    return VpProcess(std::move(arguments)).wait();
  }

  static nlohmann::json json_from(const std::vector<std::string>& arguments) {
    const Exited exited = run_cone(arguments);
    EXPECT_EQ(exited.code, 0) << exited.err;
    return nlohmann::json::parse(exited.out);
  }

  static void expect_refusal(const std::vector<std::string>& arguments, const std::string& message) {
    const Exited exited = run_cone(arguments);
    EXPECT_EQ(exited.code, 2);
    EXPECT_EQ(exited.out, "");
    EXPECT_THAT(exited.err, HasSubstr(message));
  }
};

TEST_F(ModelCommands, ConstraintsAsJson) {
  const nlohmann::json found = json_from({"constraints", "tlb.fdl", "--json"});
  EXPECT_EQ(found["counters"], R"(["loads", "misses", "walks"])"_json);
  EXPECT_EQ(found["equalities"], R"([{"misses": 1, "walks": -1}])"_json);
  EXPECT_EQ(found["inequalities"], R"([{"misses": -1}, {"misses": 1, "loads": -1}])"_json);
}

TEST_F(ModelCommands, ConstraintsOfAMemberOnSomeCounters) {
  EXPECT_EQ(run_cone({"constraints", "tlb.fdl", "--feature", "retry", "--counters", "Loads,walks"}).out,
            "tlb.fdl with Retry: 0 equalities and 2 inequalities on 2 counters\n  0 <= walks\n  walks <= 2 * loads\n");
  expect_refusal({"constraints", "tlb.fdl", "--counters", "wlaks"}, "did you mean 'walks'?");
}

TEST_F(ModelCommands, TheBuiltInHaswellModelHas31Constraints) {
  EXPECT_THAT(run_cone({"constraints", "haswell"}).out,
              HasSubstr(": 4 equalities and 27 inequalities on 23 counters\n"));
}

TEST_F(ModelCommands, DefinesReachIfdefAndWarningsStayOutOfTheJson) {
  write("m.fdlm4", "FLOW { ifdef(`PSC', `incr psc;') done; pass; }");
  const Exited exited = run_cone({"constraints", "-DPSC", "m.fdlm4", "--json"});
  EXPECT_EQ(exited.code, 0);
  EXPECT_EQ(nlohmann::json::parse(exited.out)["counters"], R"(["psc"])"_json);
  EXPECT_THAT(exited.err, StartsWith("m.fdlm4:1:40: warning: this statement is unreachable"));
}

TEST_F(ModelCommands, ExploreFindsTheFeatureThatTheDataNeed) {
  write("synthetic.csv", "loads,misses,walks\n100,40,60\n");
  const nlohmann::json found = json_from({"explore", "tlb.fdl", "synthetic.csv", "--exact", "--json"});
  EXPECT_EQ(found["minimal"], R"([["Retry"]])"_json);
  EXPECT_EQ(found["needed"], R"(["Retry"])"_json);
  EXPECT_EQ(found["undecided"], R"(["Idle"])"_json);
  EXPECT_EQ(found["indistinguishable"], R"([[[], ["Idle"]], [["Retry"], ["Retry", "Idle"]]])"_json);
  EXPECT_THAT(run_cone({"explore", "tlb.fdl", "synthetic.csv", "--exact"}).out,
              HasSubstr("Retry: without it, synthetic.csv breaks"));
}

TEST_F(ModelCommands, ExploreTellsNoFitFromNoAnswer) {
  write("synthetic.csv", "loads,misses,walks\n100,40,60\n");
  EXPECT_EQ(run_cone({"explore", "tlb.fdl", "synthetic.csv", "--exact", "--without", "Retry"}).code, 1);
  EXPECT_EQ(run_cone({"explore", "tlb.fdl", "synthetic.csv"}).code, 3);
}

TEST_F(ModelCommands, DrawGivesGraphvizOrSvgWithNamesAsText) {
  EXPECT_THAT(run_cone({"draw", "tlb.fdl"}).out, AllOf(StartsWith("digraph"), HasSubstr("if Retry")));
  EXPECT_EQ(run_cone({"draw", "tlb.fdl", "--feature", "Retry", "-o", "tlb.svg"}).code, 0);
  EXPECT_THAT(read("tlb.svg"), AllOf(HasSubstr(">walks</text>"), HasSubstr(">Again</text>"), Not(HasSubstr("Wait"))));
  EXPECT_EQ(contents(".").size(), 2U);
}

TEST_F(ModelCommands, DrawRefusesAFileThatIsNoDrawing) {
  expect_refusal({"draw", "tlb.fdl", "-o", "tlb.fdl"}, "end the name in .svg");
  expect_refusal({"draw", "tlb.fdl", "-o", "absent/tlb.dot"}, "cannot write the file");
}

}  // namespace
}  // namespace vp
