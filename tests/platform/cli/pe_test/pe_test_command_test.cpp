// vp pe-test, through the real program.

#include <gmock/gmock.h>

#include <regex>

#include "common/text.h"
#include "tests/common/scratch_folder.h"
#include "tests/support/has_rtl.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kHeader = "from,to,port,event,count,expect\n";

// Keeps a metric for each way in which events can differ.
constexpr const char* kTally = R"(#include <vp/pe.h>
    VP_METRIC(seen[6]);
    int main(void) {
      vp_evu_select(2, 1, VP_EVU_DCACHE_MISS);
      vp_evu_select(2, 3, VP_EVU_LOAD);
      vp_counter_setup(4, vp_sel_evu(2, 1), VP_INFO_COUNT);
      vp_counter_setup(5, vp_sel_evu(2, 3), VP_INFO_COUNT);
      vp_counter_setup(6, vp_sel_llc(0, VP_SPU_READ_REQUEST), VP_INFO_COUNT);
      vp_counter_setup(7, vp_sel_llc(0, VP_SPU_READ_REQUEST) | vp_sel_source(0), VP_INFO_COUNT);
      vp_counter_setup(8, vp_sel_llc(0, VP_SPU_READ_RESPONSE), vp_info_latency(VP_OP_ADD));
      vp_counter_setup(9, vp_sel_dram(3, VP_SPU_WRITE_REQUEST), vp_info_bytes(VP_OP_ADD));
      for (;;) {
        for (unsigned index = 0; index < 6; ++index) vp_metric_seen[index] = vp_counter_read(4 + index);
      }
    })";

struct PeTestCommand : InScratchFolder {
  void SetUp() override {
    InScratchFolder::SetUp();
    write("policy.c", block("c"));
    write("burst.csv", block("csv"));
    write("tally.c", kTally);
  }

  static std::string block(const std::string& language) {
    const std::string text = read(VP_SOURCE_DIR "/docs/guide-firmware.md");
    const std::size_t start = text.find("```" + language + '\n') + language.size() + 4;
    return text.substr(start, text.find("```", start) - start);
  }

  static Exited run(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "pe-test");
    return VpProcess(std::move(arguments)).wait();
  }

  static Exited run_script(const std::string& firmware, const std::string& script, std::vector<std::string> more = {}) {
    write("t.csv", script);
    more.insert(more.begin(), {firmware, "t.csv"});
    return run(std::move(more));
  }

  static std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
  }
};

MATCHER_P2(ExitsWith, code, text, "") {
  return arg.code == code && (arg.out + arg.err).find(text) != std::string::npos;
}

TEST_F(PeTestCommand, ThePagePrintsWhatItsExamplesDo) {
  const std::string page = block("console");
  std::string session;
  std::vector<int> codes;
  for (const std::string_view line : split(page, '\n')) {
    if (!line.starts_with("$ ./vp ")) continue;
    std::vector<std::string_view> words = split(line.substr(7), ' ');
    if (!test::kHasRtl) words.insert(words.end(), {"--fidelity", "fast"});  // Or a notice would say so.
    const Exited exited = VpProcess({words.begin(), words.end()}).wait();
    const std::size_t verdict = exited.out.rfind('\n', exited.out.size() - 2) + 1;
    session.append(line).append("\n").append(exited.out, 0, verdict).append(exited.err).append(exited.out, verdict);
    codes.push_back(exited.code);
  }
  EXPECT_THAT(codes, testing::ElementsAre(0, 1));
  // Exact cycles move with the compiler and the runtime. The script's spans hold them.
  const std::regex exact_cycle(R"((\[pe |\[debt\] |\[cycle |in cycle )\d+)");
  const auto coarse = [&](const std::string& text) { return std::regex_replace(text, exact_cycle, "$1N"); };
  EXPECT_EQ(coarse(session), coarse(page));
}

TEST_F(PeTestCommand, TheTwinPrintsWhatTheRtlDoes) {
  const Exited fast = run({"policy.c", "burst.csv", "--fidelity", "fast"});
  EXPECT_THAT(fast, ExitsWith(0, ""));
  EXPECT_EQ(fast.out, run({"policy.c", "burst.csv", "--fidelity", "rtl"}).out);
  EXPECT_THAT(run({"policy.c", "burst.csv", "--fidelity", "both"}), ExitsWith(2, "one of rtl, fast"));
}

TEST_F(PeTestCommand, WrongPoliciesFail) {
  const std::string policy = read("policy.c");
  write("forgets.c", replaced(policy, "vp_resume(core);", ""));
  EXPECT_THAT(run({"forgets.c", "burst.csv"}), ExitsWith(1, "burst.csv:5: failed: no resume of core1 in cycles 8000"));
  write("strict.c", replaced(policy, "debts[core] <= 0", "debts[core] < 0"));
  EXPECT_THAT(run({"strict.c", "burst.csv"}), ExitsWith(1, "unexpected halt of core0"));
  write("miscounts.c", replaced(policy, "++vp_metric_halts", "vp_metric_halts += 2"));
  EXPECT_THAT(run({"miscounts.c", "burst.csv"}), ExitsWith(1, "burst.csv:6: failed: expected halts = 1, but it is 2"));
}

TEST_F(PeTestCommand, TheKeysReplaceThePeriodOnlyIfOneIsSet) {
  write("slow.c", replaced(read("policy.c"), "= 2000", "= 3000"));
  EXPECT_THAT(run({"slow.c", "burst.csv"}), ExitsWith(1, "per 3000 cycles"));
  EXPECT_THAT(run({"slow.c", "burst.csv", "--set", "regulator.period=2000"}),
              ExitsWith(0, "declares period = 3000, but gets regulator.period"));
}

TEST_F(PeTestCommand, SpansHoldToTheCycleAndTakeOneDecisionEach) {
  const std::string events = kHeader + std::string("2500,3500,spu1,read_request,500,\n");
  const Exited unchecked = run_script("policy.c", events, {"--no-check"});
  std::smatch found;
  ASSERT_TRUE(std::regex_search(unchecked.out, found, std::regex(R"(\[cycle (\d+)\] halt core1)"))) << unchecked.out;
  EXPECT_THAT(unchecked, ExitsWith(0, "not checked"));
  const int cycle = std::stoi(found[1]);
  const auto row = [&](int from, int to, const std::string& what = "halt core1") {
    return std::to_string(cycle + from) + ',' + std::to_string(cycle + to) + ",,,," + what + '\n';
  };
  for (const auto& [checks, code] : std::vector<std::pair<std::string, int>>{{"", 1},
                                                                             {row(0, 0), 0},
                                                                             {row(-9, -1), 1},
                                                                             {row(1, 9), 1},
                                                                             {row(0, 0) + row(-9, 9), 1},
                                                                             {row(0, 0, "resume core1"), 1},
                                                                             {row(0, 0, "any core1"), 0},
                                                                             {row(1, 9, "any core1"), 1},
                                                                             {row(0, 0, "any core2"), 1},
                                                                             {row(-1, -1, "end"), 0},
                                                                             {row(0, 0, "end"), 1}}) {
    EXPECT_EQ(run_script("policy.c", events + checks).code, code) << checks;
  }
}

TEST_F(PeTestCommand, EveryEventArrivesAsItWasWritten) {
  const std::string script = R"(from,to,port,source,event,count,value,expect
      1000,1999,evu2,,dcache_miss,1000
      1000,1999,evu2,,load,300
      1000,1999,evu2,,store,70
      1000,1999,evu1,,load,70
      1000,1999,spu0,fetch,read_request,40
      1000,1999,spu0,,read_request,500
      1000,1999,spu0,,read_response,10,33
      1000,,memory,core3,write_request,5
      1000,,memory,core2,write_request,7
      ,999,,,,,,seen[0] < 1
      ,1500,,,,,,seen[1] > 120
      ,1500,,,,,,seen[1] <= 150
      ,,,,,,,seen[0] = 1000
      ,,,,,,,seen[1] = 300
      ,,,,,,,seen[2] = 540
      ,,,,,,,seen[3] = 40
      ,,,,,,,seen[4] = 330
      ,,,,,,,seen[5] = 320)";
  EXPECT_THAT(run_script("tally.c", script), ExitsWith(0, "passed 9 checks"));
  EXPECT_THAT(run_script("tally.c", script, {"--set", "apmu.clock_percent=200"}), ExitsWith(0, "passed 9 checks"));
  EXPECT_THAT(run_script("tally.c", script, {"--set", "apmu.clock_percent=50"}), ExitsWith(1, "events were lost"));
}

TEST_F(PeTestCommand, CoresAnswerLateOrNever) {
  write("blink.c", "#include <vp/pe.h>\nint main(void) { while (!vp_halt(2)) {} vp_resume(2); return 0; }");
  const std::string script = kHeader + std::string(",200,,,,halt core2\n1000,1300,,,,resume core2\n");
  EXPECT_THAT(run_script("blink.c", script, {"--reaction", "1000"}), ExitsWith(0, "passed 2 checks"));
  EXPECT_THAT(run_script("blink.c", script), ExitsWith(1, "unexpected resume of core2"));
  EXPECT_THAT(run_script("blink.c", script, {"--idle", "2"}), ExitsWith(1, "0 decisions"));
}

TEST_F(PeTestCommand, ARunsOwnFilesReplay) {
  write("s.toml", R"(format = 1
      llc.sets = 16
      core0 = { program = "mm_rw", accesses = 100, share = 20 }
      stressor.mm_bytes = 8192
      sample.cycles = 1000
      max_cycles = 40000
      pe.firmware = "token_bucket")");
  const Exited recorded = VpProcess({"--scenario", "s.toml", "--out", "o"}).wait();
  const std::string log = read("o/main/regulator.csv");
  const auto decisions = std::ranges::count(log, 'H') + std::ranges::count(log, 'R');
  ASSERT_GE(decisions, 4) << recorded.err;
  EXPECT_THAT(run({"token_bucket", "o/main/regulator.csv", "--scenario", "s.toml"}),
              ExitsWith(0, "passed " + std::to_string(decisions) + " checks"));
  EXPECT_THAT(run({"token_bucket", "o/main/regulator.csv", "--set", "core0.share=100"}),
              ExitsWith(1, "failed: no halt of core0"));

  const Exited sampled = run({"token_bucket", "o/main/counters.csv", "--scenario", "s.toml"});
  EXPECT_THAT(sampled, AllOf(ExitsWith(0, "halt core0"), ExitsWith(0, "not checked")));
  EXPECT_THAT(run({"token_bucket", "o/main/counters.csv"}), ExitsWith(2, "add --sample"));
}

TEST_F(PeTestCommand, ACoreThatWasStillStartingIsNotHaltedInTheReplay) {
  const std::string header = "cycle,core,llc_rd,llc_wr,mem_rd,mem_wr,decision,token\n";
  const std::string later = "4200,1,20,0,0,0,H,-25\n";
  EXPECT_THAT(run_script("policy.c", header + "2200,1,25,0,0,0,-,-15\n" + later), ExitsWith(0, "passed 1 check"));
  EXPECT_THAT(run_script("policy.c", header + "2200,1,25,0,0,0,-,15\n" + later), ExitsWith(1, "unexpected halt"));
}

TEST_F(PeTestCommand, SampledColumnsThatOverlapCountOnce) {
  write("counters.csv", "llc_read,llc_read_fetch\n0,0\n30,4\n12,1\n0,0\n");
  write("checks.csv", "to,expect\n2200,seen[2] < 34\n2200,seen[2] >= 30\n,seen[2] = 42\n,seen[3] = 5\n");
  EXPECT_THAT(run({"tally.c", "counters.csv", "--sample", "1000", "--expect", "checks.csv"}),
              ExitsWith(0, "up to cycle 3,999: passed 4 checks"));
}

TEST_F(PeTestCommand, ASpreadsheetsFileReadsLikeACleanOne) {
  const Exited saved = run_script("policy.c",
                                  "\xEF\xBB\xBF"
                                  "Burst test;;;\r\n\r\n\"Expect\";FROM;To;Port;Event;Count;Remarks;\r\n"
                                  ";2.500;3 500;SPU0;Read Request;10,0;\"two\r\nlines; quoted\";\r\n;;;;;;\r\n"
                                  ";\"2500\"; 3500 ;spu1;READ_REQUEST;25\r\n"
                                  "Halt Core 1;4000;4800\r\nRESUME CORE1;8000;8800;;;;;\r\nHalts=1");
  EXPECT_THAT(saved, ExitsWith(0, "the unknown column 'Remarks' is ignored"));
  EXPECT_EQ(saved.out, run({"policy.c", "burst.csv"}).out);
}

TEST_F(PeTestCommand, MistakesNameTheLineTheCauseAndTheFix) {
  for (const auto& [row, words] : std::vector<std::pair<std::string, std::string>>{
           {"1,9,spu1,read_requst,2,", "did you mean 'read_request'"},
           {"9,1,spu1,read_request,2,", "before it begins"},
           {"1,9,spu1,read_request,10,", "10 events do not fit into 9 cycles"},
           {"1,9,spu1,read_request,-1,", "whole number"},
           {"1,9.000,spu1,read_request,1,", "may be 9 or 9000"},
           {"1,9,memory,read_request,1,", "needs a source"},
           {"1,9,spu1,read_request,1,halt core1", "either events or one check"},
           {"1,9,,,,stop core1", "write 'halt core1'"},
           {"1,9,,,,halt core4", "from 0 to 3"},
           {"1,,,,,halt core1", "nothing under 'to'"},
           {",,,,,halt = 1", "did you mean 'halts'"},
           {"1,9,,,,halt core1,7", "more cells than the header"},
           {"1,9,,,,halt core1\n,5,,,,end", "after the test's end"}}) {
    const Exited exited = run_script("policy.c", kHeader + row);
    EXPECT_EQ(exited.code, 2) << row;
    EXPECT_THAT(exited.err, AllOf(HasSubstr("t.csv:2"), HasSubstr(words), HasSubstr("hint:")));
  }
  EXPECT_THAT(run_script("policy.c", "from,to,expcet\n1,2,halt core1"), ExitsWith(2, "did you mean 'expect'"));
  EXPECT_THAT(run_script("policy.c", kHeader), ExitsWith(2, "no events and no checks"));
  EXPECT_THAT(run({"policy.c", "absent.csv"}), ExitsWith(2, "cannot read the file"));
  EXPECT_THAT(run({"policy.c", "burst.csv", "--set", "params.quot=1"}), ExitsWith(2, "did you mean 'params.quota'"));
  EXPECT_THAT(run({"policy.c", "burst.csv", "--set", "llc.ways=4"}), ExitsWith(2, "not a setting of pe-test"));
}

TEST_F(PeTestCommand, AnEventSelThatCanNeverMatchGetsAWarning) {
  write("dead.c", R"(#include <vp/pe.h>
      int main(void) {
        vp_counter_setup(4, vp_sel_port(12) | vp_sel_event(1), VP_INFO_COUNT);
        vp_counter_setup(5, vp_sel_llc(0, VP_SPU_READ_REQUEST), VP_INFO_COUNT);
        for (;;) {}
      })");
  for (const char* fidelity : {"fast", test::kHasRtl ? "rtl" : "fast"}) {
    const Exited exited = run_script("dead.c", "to,expect\n1000,end\n", {"--fidelity", fidelity});
    EXPECT_EQ(exited.code, 0);
    EXPECT_THAT(exited.err, AllOf(ContainsRegex("warning: counter 4 can never count: the PE .*dead.c:3.*port 12"),
                                  Not(HasSubstr("counter 5"))));
  }
}

TEST_F(PeTestCommand, AFaultIsNoAnswerAndNamesItsFunction) {
  write("faulty.c", R"(#include <vp/pe.h>
      VP_PARAMETER(wild) = 0;
      __attribute__((noinline)) void stumble(void) {
        if (vp_param_wild) *(volatile int*)0x30000000 = 1;
        __asm__ volatile("unimp");
      }
      int main(void) { VP_LOG("last words"); stumble(); return 0; })");
  for (const bool wild : {false, true}) {
    const Exited exited =
        run_script("faulty.c", "to,expect\n100,halt core0\n", {"--set", wild ? "params.wild=1" : "params.wild=0"});
    EXPECT_EQ(exited.code, 3);
    EXPECT_THAT(exited.out, HasSubstr("last words"));
    EXPECT_THAT(exited.err, AllOf(ContainsRegex(wild ? "unmapped address 0x30000000.*stumble" : "trapped.*stumble"),
                                  Not(HasSubstr("failed"))));
  }
}

}  // namespace
}  // namespace vp
