#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "common/digest.h"
#include "common/input_error.h"
#include "common/scratch_folder.h"
#include "platform/cli/command.h"

namespace vp {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kResults = R"({
  "format": 1, "scenario": "study", "fidelity": "fast",
  "config": {"regulator.period": 2000, "core0.fidelity": "fast", "core0.ways": [1, 2]},
  "runs": {
    "solo": {"status": "finished", "measured_cycles": 1000, "host_seconds": 1.5},
    "busy": {"status": "finished", "measured_cycles": 2000, "slowdown": 2.0, "victim": 0, "lost_events": 0,
             "metrics": {"halts": 100}, "config": {"core1.program": "mm_rw"},
             "functions": {"sort": {"cycles": 500, "error": {"cycles": 1}}},
             "cores": [{"bandwidth_percent": 20, "instructions": 70, "regulation": {"budget_used": 0.5}},
                       {"bandwidth_percent": 25, "regulation": {"budget_used": 1.0}}]}},
  "variations": [{"run": "busy", "over": "solo", "percent": 1.0}],
  "expectations": [{"name": "Shielded", "outcome": "passed"}],
  "validations": [{"model": "memory_path", "run": "solo", "verdict": "consistent"}]})";

class CompareTest : public testing::Test {
 protected:
  CompareTest() { write("old", before); }

  std::string path(const std::string& name) const { return scratch_.path() / name; }

  void write(const std::string& folder, const json& results) const {
    std::filesystem::create_directories(path(folder));
    std::ofstream(path(folder + "/results.json")) << results;
  }

  int compare(Arguments options = {}, const std::string& reference = "old") {
    write("new", after);
    options.insert(options.begin(), {path(reference), path("new")});
    std::ostringstream stream;
    const ExitCode code = compare_command(options, {.simulator = {}, .out = stream, .err = stream});
    out = stream.str();
    return static_cast<int>(code);
  }

  /// With one value of the new results changed.
  int compare_with(const std::string& pointer, const json& value, const Arguments& options = {}) {
    after = before;
    after[json::json_pointer(pointer)] = value;
    return compare(options);
  }

  std::string refusal(const Arguments& options = {}, const std::string& reference = "old") {
    try {
      compare(options, reference);
    } catch (const InputError& error) {
      return fmt::format("{}: {}", error.what(), error.details().hint);
    }
    return "accepted";
  }

  const json before = json::parse(kResults);
  json after = before;
  std::string out;

 private:
  ScratchFolder scratch_;
};

TEST_F(CompareTest, HostTimeIsNoFigure) {
  EXPECT_EQ(compare_with("/runs/solo/host_seconds", 99, {"--all"}), 0);
  EXPECT_EQ(out,
            "No regression in 2 runs, 9 guarded figures and 2 checks, at a tolerance of 5%; no main figure moved\n");
}

TEST_F(CompareTest, NoDriftAtAllFailsOnAGainToo) {
  EXPECT_EQ(compare_with("/runs/solo/measured_cycles", 999, {"--tolerance", "*=0"}), 0);
  EXPECT_EQ(compare_with("/runs/solo/measured_cycles", 999, {"--tolerance", "*=+-0"}), 1);
  EXPECT_EQ(compare_with("/runs/solo/measured_cycles", 1000, {"--tolerance", "*=+-0"}), 0);
}

TEST_F(CompareTest, RefreshRefusesARunThatDidNotFinish) {
  after["runs"]["busy"]["status"] = "limit";
  EXPECT_THAT(refusal({"--refresh"}, "baseline"), HasSubstr("run 'busy' did not finish"));
  EXPECT_FALSE(std::filesystem::exists(path("baseline")));
}

TEST_F(CompareTest, ResultsThatCalledTheLlcsTwinRtlStillCompare) {
  json stored = before;
  stored["fidelity"] = "rtl";
  stored["config"].update({{"core0.fidelity", "rtl"}, {"llc.fidelity", "rtl"}, {"llc.sets", 64}});
  write("stored", stored);
  after = stored;
  after["fidelity"] = "mixed";
  after["config"]["llc.fidelity"] = "fast";
  EXPECT_EQ(compare({}, "stored"), 0) << out;

  stored["config"]["llc.sets"] = after["config"]["llc.sets"] = 1024;
  write("stored", stored);
  EXPECT_EQ(compare({}, "stored"), 1) << out;
}

TEST_F(CompareTest, FivePercentPassesAndMoreFails) {
  EXPECT_EQ(compare_with("/runs/busy/slowdown", 2.1), 0);
  EXPECT_THAT(out, ContainsRegex(R"(busy +slowdown +2 +2.1 +\+5.00% +\+5% +within)"));
  EXPECT_EQ(compare_with("/runs/solo/measured_cycles", 1051), 1);
  EXPECT_THAT(out, ContainsRegex(R"(solo +measured_cycles +1,000 +1,051 +\+5.10% +\+5% +REGRESSED)"));
  EXPECT_EQ(compare({"--tolerance", "5.2%"}), 0);
}

TEST_F(CompareTest, EachFigureHasItsOwnWayOfBeingWorse) {
  EXPECT_EQ(compare_with("/runs/busy/measured_cycles", 1000), 0);
  EXPECT_THAT(out, HasSubstr("better"));
  EXPECT_EQ(compare_with("/runs/busy/cores/1/bandwidth_percent", 20), 1);
  EXPECT_EQ(compare_with("/runs/busy/cores/0/bandwidth_percent", 10), 0);
  EXPECT_EQ(compare_with("/runs/busy/cores/0/regulation/budget_used", 0.9), 0);
  EXPECT_EQ(compare_with("/runs/busy/cores/1/regulation/budget_used", 1.1), 1);
  EXPECT_EQ(compare_with("/runs/busy/functions/sort/cycles", 600), 1);
  EXPECT_EQ(compare_with("/runs/busy/functions/sort/error/cycles", 9), 0);
  EXPECT_EQ(compare_with("/runs/busy/lost_events", 1), 1);
  EXPECT_EQ(compare_with("/runs/busy/cores/1/regulation", nullptr), 1);
}

TEST_F(CompareTest, TheDebtAtBootDoesNotHideALaterOne) {
  json& regulation = after["runs"]["busy"]["cores"][1]["regulation"];
  regulation = {{"overshoot", 3}, {"measured_overshoot", 1}};
  write("old", after);
  regulation["measured_overshoot"] = 2;
  EXPECT_EQ(compare(), 1);
}

TEST_F(CompareTest, ManySmallMovesDoNotBuryARegression) {
  after["runs"]["solo"]["metrics"]["bins"] = std::vector<int>(31, 1);
  write("old", after);
  after["runs"]["solo"]["metrics"]["bins"] = std::vector<int>(31, 2);
  EXPECT_EQ(compare(), 0);
  EXPECT_THAT(out, AllOf(HasSubstr("31 figures moved"), Not(HasSubstr("no main figure moved"))));
  after["runs"]["busy"]["slowdown"] = 3;
  EXPECT_EQ(compare(), 1);
  EXPECT_THAT(out, AllOf(HasSubstr("REGRESSED"), Not(HasSubstr("metrics.bins"))));
  EXPECT_EQ(compare({"--all"}), 1);
  EXPECT_THAT(out, HasSubstr("metrics.bins[30]"));
}

TEST_F(CompareTest, ANewCheckOrANewRunWithoutAResultIsNamed) {
  after["expectations"].push_back({{"name", "Fair"}, {"outcome", "failed"}});
  after["faults"]["third"] = "the simulator crashed";
  EXPECT_EQ(compare(), 0);
  EXPECT_THAT(out, AllOf(HasSubstr("expectation Fair is new, and is 'failed'"), HasSubstr("no result: third")));
}

TEST_F(CompareTest, AVariationCountsAsARatio) {
  EXPECT_EQ(compare_with("/variations/0/percent", 3), 0);
  EXPECT_EQ(compare_with("/variations/0/percent", 7), 1);
}

TEST_F(CompareTest, OfASearchOnlyTheAnswerCounts) {
  after["sweep"]["search"] = {{"max_slowdown", 1.5},
                              {"budgets", {{{"name", "mser"}, {"outcome", "found"}, {"share", 20}}}}};
  write("old", after);
  after["runs"].erase("busy");
  EXPECT_EQ(compare(), 0);
  after["sweep"]["search"]["budgets"][0]["share"] = 18;
  EXPECT_EQ(compare(), 1);
}

TEST_F(CompareTest, AStatedToleranceGuardsAnyFigure) {
  EXPECT_EQ(compare_with("/runs/busy/metrics/halts", 80), 0);
  EXPECT_THAT(out, HasSubstr("-20.00%"));
  EXPECT_EQ(compare({"--tolerance", "metrics.*=10"}), 1);
  EXPECT_EQ(compare({"--tolerance", "metrics.*=+10"}), 0);
  EXPECT_EQ(compare({"--tolerance", "busy.metrics.halts=-10"}), 1);
  EXPECT_EQ(compare({"--tolerance", "*=0", "--tolerance", "metrics.halts=off"}), 0);
  EXPECT_EQ(compare_with("/runs/busy/cores/0/instructions", 71, {"--tolerance", "cores[0].instructions=0"}), 1);
}

TEST_F(CompareTest, AMissingRunFailsAndANewOneIsNamed) {
  after["runs"]["other"] = after["runs"]["solo"];
  after["runs"].erase("solo");
  after["faults"]["solo"] = "the simulator crashed";
  EXPECT_EQ(compare(), 1);
  EXPECT_THAT(out, AllOf(HasSubstr("solo: the run is missing: the simulator crashed"), HasSubstr("to compare: other")));
}

TEST_F(CompareTest, AWorseStatusOrCheckFails) {
  EXPECT_EQ(compare_with("/runs/solo/status", "hung"), 1);
  EXPECT_EQ(compare_with("/expectations/0/outcome", "skipped"), 1);
  EXPECT_EQ(compare_with("/validations/0/verdict", "refuted"), 1);
  EXPECT_THAT(out, HasSubstr("model memory_path on solo: it was 'consistent' and is 'refuted'"));
}

TEST_F(CompareTest, AChangedFidelityFailsEvenOfOneBlock) {
  EXPECT_EQ(compare_with("/config/core0.fidelity", "rtl"), 1);
  EXPECT_EQ(compare_with("/fidelity", "rtl"), 1);
  EXPECT_THAT(out, HasSubstr("solo: fidelity was fast and is rtl"));
  EXPECT_EQ(compare({"--across-fidelities"}), 0);
}

TEST_F(CompareTest, AChangedConfigurationIsNamed) {
  after["config"]["regulator.period"] = 1000;
  after["runs"]["busy"]["config"]["core1.program"] = "mm_r";
  after["config"]["params.quota"] = 3;
  after["config"]["core0.ways"] = std::filesystem::current_path() / "src/a.c";
  EXPECT_EQ(compare(), 0);
  EXPECT_THAT(out, AllOf(HasSubstr("keys that are new: params.quota"), HasSubstr("and is src/a.c,")));
  EXPECT_THAT(out, AllOf(HasSubstr("regulator.period was 2000 and is 1000, in all runs"),
                         HasSubstr("core1.program was mm_rw and is mm_r, in busy")));
}

TEST_F(CompareTest, ABaselineJudgesAsItsResultsDo) {
  ASSERT_EQ(compare({"--refresh"}, "kept/study"), 0);
  EXPECT_THAT(read_bytes(path("kept/study/baseline.json")), Not(HasSubstr("host_seconds")));
  after["runs"]["busy"]["slowdown"] = 3;
  after["config"]["core0.ways"] = {3};
  after["expectations"][0]["outcome"] = "failed";
  EXPECT_EQ(compare(), 1);
  const std::string against_results = out;
  EXPECT_EQ(compare({}, "kept/study"), 1);
  EXPECT_EQ(out, against_results);
}

TEST_F(CompareTest, JunitXmlParsesAndKeepsNamesAsText) {
  json odd = before;
  odd["runs"]["<a&\"b\u0001>"] = odd["runs"]["solo"];
  write("old", odd);
  EXPECT_EQ(compare({"--junit", path("reports/junit.xml")}), 1);
  const std::string script =
      "import sys, xml.etree.ElementTree as T; s = T.parse(sys.argv[1]).find('testsuite'); "
      "print(s.get('tests'), s.get('failures'), len(s.findall('testcase')), "
      "s.find('testcase[failure]').get('name')[:5])";
  std::ofstream(path("read.py")) << script;
  ASSERT_EQ(std::system(fmt::format("cd '{}' && python3 read.py reports/junit.xml >read.txt", path("")).c_str()), 0);
  EXPECT_EQ(read_bytes(path("read.txt")), "5 1 5 <a&\"b\n");
}

TEST_F(CompareTest, WhatCouldGuardNothingIsRefused) {
  EXPECT_THAT(refusal({"--tolerance", "slowdwn=1"}), HasSubstr("'slowdown'"));
  for (const char* text : {"5,5", "nan", "slowdown=", "slowdown=-+1"}) {
    EXPECT_THAT(refusal({"--tolerance", text}), HasSubstr("is no tolerance")) << text;
  }
  EXPECT_THAT(refusal({}, "nowhere"), HasSubstr("cannot read the folder"));
  EXPECT_THAT(refusal({"--refresh"}), HasSubstr("this folder holds results"));
  write("old", {{"format", 1}, {"runs", json::object()}});
  EXPECT_THAT(refusal(), HasSubstr("there is no run"));
  write("old", {{"format", 2}});
  EXPECT_THAT(refusal(), HasSubstr("format 2"));
}

}  // namespace
}  // namespace vp
