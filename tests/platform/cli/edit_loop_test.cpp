// A firmware developer's loop, through the real program.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

struct EditLoop : InScratchFolder {
  void SetUp() override {
    InScratchFolder::SetUp();
    write("work.c", "#include <stdio.h>\nint main(void) { puts(\"working\"); return 0; }");
    write("answer.h", "#define ANSWER 1");
    write("policy.c", R"(#include <vp/pe.h>
        #include "answer.h"
        VP_PARAMETER(offsets[2]) = {0, 0};
        VP_METRIC(answer);
        int main(void) { vp_metric_answer = ANSWER + vp_param_offsets[0] + 10 * vp_param_offsets[1]; return 0; })");
    write("s.toml", R"(format = 1
        core0.program = "work.c"
        [runs.plain]
        [runs.watched]
        pe.firmware = "policy.c"
        params.offsets = [0, 0]
        [[expect]]
        value = "watched.metrics.answer"
        max = 100)");
  }

  static Exited run(std::vector<std::string> more = {}, const std::string& scenario = "s.toml") {
    more.insert(more.begin(), {"--scenario", scenario, "--out", "o"});
    return VpProcess(std::move(more)).wait();
  }
  static json result(const char* run) { return json::parse(read("o/results.json")).at("runs").at(run); }
  static std::pair<bool, bool> reused() { return {result("plain").at("reused"), result("watched").at("reused")}; }
};

TEST_F(EditLoop, RepeatsOnlyTheRunsWhoseInputsChanged) {
  const Exited first = run();
  ASSERT_EQ(first.code, 0) << first.err;
  EXPECT_THAT(first.err, ContainsRegex("policy.c uses [0-9]+ of the ISPM's 4096 bytes"));
  EXPECT_EQ(reused(), std::pair(false, false));

  EXPECT_THAT(run().out,
              AllOf(HasSubstr("[plain] working"), HasSubstr("finished (reused)"), Not(HasSubstr("Since last"))));
  EXPECT_EQ(reused(), std::pair(true, true));

  write("answer.h", "#define ANSWER 2");
  EXPECT_THAT(run().out, ContainsRegex("watched +metrics.answer +1 +2 +\\+100.0%"));
  EXPECT_EQ(reused(), std::pair(true, false));

  EXPECT_THAT(run({"--no-cache"}).out, HasSubstr("nothing moved"));
  EXPECT_EQ(reused(), std::pair(false, false));

  run({"--set", "dram.read_cycles=7"});
  EXPECT_EQ(reused(), std::pair(false, false));
  write("o/plain/console.txt", "edited");
  run({"--set", "dram.read_cycles=7"});
  EXPECT_EQ(reused(), std::pair(false, true));
  EXPECT_EQ(read("o/plain/console.txt"), "working\n");
}

TEST_F(EditLoop, SetAndExpectationsTakeWhatTheFirmwareDeclares) {
  EXPECT_EQ(run({"--set", "params.offsets=[3, 4]"}).code, 0);
  EXPECT_EQ(result("watched").at("metrics").at("answer"), 44);
  EXPECT_EQ(run({"--set", "params.offsets=10"}).code, 1);
  EXPECT_EQ(result("watched").at("metrics").at("answer"), 111);
  EXPECT_THAT(run({"--set", "params.offset=1"}).err, HasSubstr("did you mean 'params.offsets'?"));
  EXPECT_THAT(run({"--set", "params.offsets=[1,2,3]"}).err, HasSubstr("has 3 values"));

  write("t.toml", read("s.toml") + "\n[[expect]]\nvalue = 'watched.metrics.answr'\nmax = 1");
  const Exited mistyped = run({}, "t.toml");
  EXPECT_EQ(mistyped.code, 2);
  EXPECT_THAT(mistyped.err, AllOf(HasSubstr("t.toml:11"), HasSubstr("did you mean 'metrics.answer'?")));
}

TEST_F(EditLoop, WhatReplacementFirmwareLacksIsSkippedWithANotice) {
  write("other.c", "int main(void) { return 0; }");
  const Exited exited = run({"--pe", "other.c"});
  EXPECT_EQ(exited.code, 0);
  EXPECT_THAT(exited.err, AllOf(HasSubstr("params.offsets: skipped"), HasSubstr("declares no metrics.answer")));
}

TEST_F(EditLoop, TheCompilersMessagesComeThroughAlsoFromTheCache) {
  write("answer.h", "#warning mind this\n#define ANSWER 1");
  for (int time = 0; time < 2; ++time) EXPECT_THAT(run().err, HasSubstr("answer.h:1:2: warning: #warning mind this"));
  write("answer.h", "#define ANSWER oops");
  const Exited broken = run();
  EXPECT_EQ(broken.code, 2);
  EXPECT_THAT(broken.err, HasSubstr("answer.h:1:16: error: 'oops' undeclared"));
}

TEST_F(EditLoop, TheGuideLeadsToAWorkingPolicy) {
  const std::string guide = read(VP_SOURCE_DIR "/docs/guide-firmware.md");
  const auto block = [&](const std::string& language) {
    const std::size_t start = guide.find("```" + language + '\n') + language.size() + 4;
    return guide.substr(start, guide.find("```", start) - start);
  };
  write("policy.c", block("c"));
  write("quick.toml", block("toml"));

  for (const unsigned quota : {10, 20}) {
    const Exited exited = quota == 10 ? run({}, "quick.toml") : run({"--set", "params.quota=20"}, "quick.toml");
    ASSERT_EQ(exited.code, 0) << exited.err;
    EXPECT_THAT(exited.out, HasSubstr(std::to_string(quota) + " reads per 2000 cycles"));
    const json regulated = result("regulated");
    const double periods = regulated.at("measured_cycles").get<double>() / 2000;
    const double reads = regulated.at("cores").at(1).at("measured").at("llc_reads");
    // The policy forgets what a core leaves unspent, so it may stay below its quota.
    EXPECT_THAT(reads / periods, AllOf(testing::Gt(0.7 * quota), testing::Lt(1.05 * quota)));
    const std::string records = read("o/regulated/debt.csv");
    EXPECT_EQ(std::ranges::count(records, '\n'), regulated.at("metrics").at("halts").get<int>() + 1);
    EXPECT_EQ(result("alone").at("reused"), quota == 20);
  }
}

}  // namespace
}  // namespace vp
