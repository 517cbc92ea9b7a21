#include <fmt/core.h>

#include "tests/analysis/trace/read_text.h"

namespace vp::cone {
namespace {

using testing::HasSubstr;

constexpr const char* kStarted = "# started on Wed Jul 31 12:01:10 2019\n\n";

std::string block(const std::string& rows, const std::string& seconds = "1.206700000") {
  return fmt::format(
      "\n Performance counter stats for './app 10':\n\n{}\n       {} seconds time elapsed\n\n"
      "       1.100000000 seconds user\n",
      rows, seconds);
}

std::string json_row(const std::string& before, const std::string& value, const std::string& event) {
  return fmt::format(R"({{{}"counter-value" : "{}", "unit" : "", "event" : "{}", "event-runtime" : 5, )"
                     R"("pcnt-running" : 100.00, "metric-value" : -nan, "metric-unit" : "(null) "}})"
                     "\n",
                     before, value, event);
}

TEST(PerfText, ReadsRowsWithoutScalingThemAgain) {
  const Trace trace = read_text(block("          1,204.61 msec task-clock    #    0.998 CPUs utilized\n"
                                      "     3,412,007,118      cycles        #    2.833 GHz       (66.67%)\n"
                                      "                                      #    0.50  stalled cycles per insn\n"
                                      "   <not supported>      a\n"
                                      "     <not counted>      b                                  (0.00%)\n"),
                                {"cycles", "task_clock", "a", "b"});
  EXPECT_EQ(trace.rows, (Rows{{3412007118, 1205, kGap, kGap}}));
  EXPECT_EQ(trace.info.format, "perf text");
  EXPECT_THAT(trace.warnings, HasSubstr("rounded '1,204.61' for 'task-clock' to a whole number of msec"));
  EXPECT_THAT(trace.warnings, HasSubstr("not counted by perf: a, b"));
}

TEST(PerfText, ReadsOldLayoutsCgroupsAndRowsWithoutAHeader) {
  for (const char* rows : {"  1708.000000 a (msec)  # 1.0 CPUs utilized\n  5 b   [66.67%]\n",
                           "  1,708      a    web\n  5.00 Joules b  web  # 1 x\n"}) {
    EXPECT_EQ(read_text(block(rows)).rows, (Rows{{1708, 5}})) << rows;
    EXPECT_EQ(read_text(rows).rows, (Rows{{1708, 5}})) << rows;
  }
}

TEST(PerfText, ReadsEveryLocale) {
  const std::vector<Names> locales = {{"52238492", "2909", "1.43"},
                                      {"52,238,492", "2,909", "1.43"},
                                      {"5,22,38,492", "2,909", "1.43"},
                                      {"52.238.492", "2.909", "1,43"},
                                      {"52\u202F238\u202F492", "2\u202F909", "1,43"},
                                      {"52\u2019238\u2019492", "2\u2019909", "1.43"},
                                      {"52\u00A0238\u00A0492", "2'909", "1.43"},
                                      {"52 238 492", "2 909", "1,43"}};
  for (const Names& locale : locales) {
    const Trace trace = read_text(block(fmt::format("  {}      b\n  {}      a\n", locale[1], locale[0]), locale[2]));
    EXPECT_EQ(trace.rows, (Rows{{52238492, 2909}})) << locale[0];
    EXPECT_EQ(trace.warnings, "");
  }
}

TEST(PerfText, ALonePointNeedsAClueOtherThanTheTimeStamp) {
  EXPECT_EQ(read_text("  1.000412064   2.909      a   (51,32%)\n", {"a"}).warnings, "");
  const Trace unclear = read_text("  1.000412064   2.909      a\n", {"a"});
  EXPECT_EQ(unclear.rows, (Rows{{2909}}));
  EXPECT_THAT(unclear.warnings, HasSubstr("as 2909"));
  EXPECT_THAT(refusal(block("  2.909      a\n")), HasSubstr("data:4:3: error: '2.909' for 'a' is ambiguous"));
}

TEST(PerfText, EachRunIsASampleWhateverTheProgramPrints) {
  const std::string noise = "a,b\n7,8\n99 a\n";
  EXPECT_EQ(read_text(noise + block("  1      a\n  2      b\n") + noise + kStarted + block("  4      b\n")).rows,
            (Rows{{1, 2}, {kGap, 4}}));
  EXPECT_EQ(read_text(repeated("99 a\n", 100'000) + block("  1      a\n  2      b\n")).rows, (Rows{{1, 2}}));
}

TEST(PerfText, IntervalsAreSamplesAndTheirSummaryIsNot) {
  const std::string header = "#           time             counts unit events\n";
  const std::string run =
      header + "     1.000412064   1,001      a   (50.01%)\nworking...     1.000412064   2      b\n" + header +
      "     2.000412064   3      a\n     2.000412064   4      b\n" + block("  1,004      a\n  6      b\n");
  EXPECT_EQ(read_text(run + run).rows, (Rows{{1001, 2}, {3, 4}, {1001, 2}, {3, 4}}));
}

TEST(PerfSplits, PartsAreAddedUpInAnyOrder) {
  const Names texts = {
      block("CPU0   100      a\nCPU1   200      a\nCPU0   1      b\nCPU1   2      b\n"),
      block("S0-D0-C0   2   100      a\nS0-D0-C0   2   1      b\nS0-C1   2   200      a\nS0-C1   2   2      b\n"),
      block("N0   2   300      a\nN0   2   3      b\n"),
      block("  my app-2-17   100      a\n  7z-18   200      a\n  my app-2-17   3      b\n"),
      block("  100      a [uncore_imc_0]\n  200      a [uncore_imc_1]\n  3      b\n"),
      "CPU0,100,,a,9,100.00,,\nCPU1,200,,a,9,100.00,,\nCPU0,1,,b,9,100.00,,\nCPU1,2,,b,9,100.00,,\n",
      " 1.000000001,S0,2,100,,a,9,100.00,,\n 1.000000001,S1,2,200,,a,9,100.00,,\n 1.000000001,S0,2,3,,b,9,100.00,,\n",
      "x, y-1,100,,a,9,100.00,,\n7z-2,200,,a,9,100.00,,\n7z-2,3,,b,9,100.00,,\nidle-3,<not counted>,,b,0,100.00,,\n",
      json_row(R"("cpu" : "0", )", "100.000000", "a") + json_row(R"("cpu" : "1", )", "200.000000", "a") +
          json_row(R"("core" : "S0-D0-C0", "counters" : 2, )", "3.000000", "b"),
  };
  for (const std::string& text : texts) EXPECT_EQ(read_text(text).rows, (Rows{{300, 3}})) << text;
}

TEST(PerfSplits, ASumThatLacksAPartIsNoMeasurement) {
  EXPECT_EQ(read_text("CPU0,1,,a,9,100.00,,\nCPU1,<not counted>,,a,0,0.00,,\nCPU0,2,,b,9,100.00,,\n").rows,
            (Rows{{kGap, 2}}));
  EXPECT_THAT(refusal("CPU0,18446744073709551615,,a,9,100.00,,\nCPU1,1,,a,9,100.00,,\n"), HasSubstr("more than 2^64"));
}

TEST(PerfSplits, ACoreIsNeverCountedOncePerThread) {
  const Names map = {"a=cpu/event=0x3c,percore/"};
  for (const std::string& text : Names{"  1.000100000 CPU0   600      cpu/event=0x3c,percore/\n",
                                       "CPU0,600,,cpu/event=0x3c,percore/,9,100.00,,\n",
                                       json_row(R"("cpu" : "0", )", "600.000000", "cpu/event=0x3c,percore/")}) {
    EXPECT_THAT(refusal(text, {"a"}, map), HasSubstr("without --percore-show-thread")) << text;
  }
  for (const std::string& text :
       Names{block("S0-D0-C0   600      cpu/event=0x3c,percore/\nS0-D0-C1   400      cpu/event=0x3c,percore/\n"),
             "S0-D0-C0,600,,cpu/event=0x3c,percore/,9,100.00,,\nS0-D0-C1,400,,cpu/event=0x3c,percore/,9,100.00,,\n"}) {
    EXPECT_EQ(read_text(text, {"a"}, map).rows, (Rows{{1000}})) << text;
  }
}

TEST(PerfCsv, TakesAnySeparator) {
  for (const char* separator : {",", ";", "|", "\t", " ", ":", "::", " | ", "SEP"}) {
    const Trace trace =
        read_text(fmt::format("18446744073709551615{0}{0}a:u{0}802113904{0}66.67{0}2.833{0}GHz\n"
                              "{0}{0}{0}{0}{0}0.50{0}stalled\n"
                              "<not supported>{0}{0}b:u{0}0{0}100.00{0}{0}\n",
                              separator));
    EXPECT_EQ(trace.rows, (Rows{{18446744073709551615U, kGap}})) << separator;
    EXPECT_EQ(trace.info.events, (Names{"a:u", "b:u"})) << separator;
    EXPECT_EQ(trace.info.format, "perf CSV");
  }
}

TEST(PerfCsv, ReadsDecimalCommasSpreadsAndOlderForms) {
  for (const char* text : {"1,69,msec,a,1486710,100,00,0,CPUs utilized\n7,,b,1486710,51,32,4,K/sec\n",
                           "1,69;msec;a;1486710;100,00;0,5;CPUs utilized\n7;;b;1486710;51,32;;\n",
                           "2,,a,0,21%,802113904,66,67,,\n7,,b,/web,0,21%,802113904,66,67,,\n",
                           "2,,a,802113904,66.67\n7,,b,802113904,100.00\n",
                           "2,,a,802113904,100,,\n7,,b,802113904,100,,\n", "2,,a\n7,,b\n", "2,a\n7,b\n"}) {
    EXPECT_EQ(read_text(text).rows, (Rows{{2, 7}})) << text;
  }
}

TEST(PerfCsv, SummariesAreNoSamples) {
  const std::string run = "  1.000000001,1,,a,9,100.00,,\n2.000000001,2,,a,9,100.00,,\n";
  for (const char* summary : {"", "  summary,3,,a,18,100.00,,\n", "3,,a,18,100.00,,\n"}) {
    EXPECT_EQ(read_text(repeated(run + summary, 2), {"a"}).rows, (Rows{{1}, {2}, {1}, {2}})) << summary;
  }
}

TEST(PerfCsv, TellsAppendedRunsFromRepeatedNames) {
  const std::string run = "1,,a,9,100.00,,\n2,,b,9,100.00,,\n";
  const std::string with_repeat = run + "5,,a,9,100.00,,\n";
  EXPECT_EQ(read_text(repeated(run, 3)).rows, Rows(3, {1, 2}));
  EXPECT_EQ(read_text(repeated(with_repeat, 2)).rows, Rows(2, {1, 2}));
  EXPECT_EQ(read_text(kStarted + run + run + kStarted + run).rows, Rows(2, {1, 2}));
  EXPECT_THAT(read_text(with_repeat).warnings, HasSubstr("line 3: 'a' comes again"));
  EXPECT_TRUE(read_text(repeated(with_repeat, 170'000)).rows == Rows(170'000, {1, 2}));
}

TEST(PerfCsv, NotCountedIsZeroOnlyIfTheTaskSlept) {
  const Trace trace = read_text(
      "1.000000001,<not counted>,,a,0,100.00,,\n1.000000001,<not counted>,,b,0,100.00,,\n"
      "2.000000001,<not counted>,,a,0,0.00,,\n2.000000001,5,,b,9,100.00,,\n"
      "3.000000001,<not counted>,,a,0,100.00,,\n3.000000001,6,,b,9,100.00,,\n");
  EXPECT_EQ(trace.rows, (Rows{{0, 0}, {kGap, 5}, {kGap, 6}}));
}

TEST(PerfCsv, DamageIsNeverSilent) {
  const std::string first = "1.000000001,1,,a,9,100.00,,\n1.000000001,2,,b,9,100.00,,\n2.000000001,3,,a,9,100.00,,\n";
  const Trace cut = read_text(first);
  EXPECT_EQ(cut.rows, (Rows{{1, 2}}));
  EXPECT_THAT(cut.warnings, HasSubstr("line 3: skipped a last sample"));
  EXPECT_THAT(refusal(first + "2.000000001,4,,b"), HasSubstr("data:4:1: error: this row of perf's output is cut off"));
  EXPECT_THAT(refusal("1,,a,9,x,,\n2,,b,9,100.00,,\n"), HasSubstr("data:1:1: error: this row"));
  EXPECT_THAT(refusal("1,,a,9,100.00,,\ndone2,,b,9,100.00,,\n"), HasSubstr("'done2' for 'b' is not a count"));
  EXPECT_THAT(refusal("1,,a,9,100.00,,\n-2,,b,9,100.00,,\n"), HasSubstr("is negative"));
}

TEST(PerfJson, ReadsIntervalsAndIgnoresWhatIsNoCount) {
  const std::string first = R"("interval" : 1.000412064, "new-key" : [1], )";
  const std::string second = R"("interval" : 2.000412064, )";
  const Trace trace =
      read_text(kStarted + json_row(first, "18446744073709551615.000000", "a") + "hello\n" +
                json_row(first, "<not supported>", "b") + "{\"metric-value\" : \"none\"}\n" +
                json_row(second, "3.000000", "a") + json_row(second, "4.000000", "b") + json_row("", "9.000000", "a"));
  EXPECT_EQ(trace.rows, (Rows{{18446744073709551615U, kGap}, {3, 4}}));
  EXPECT_EQ(trace.info.format, "perf JSON");
}

TEST(PerfJson, ReadsADecimalCommaAndRefusesACutRow) {
  const std::string row = R"({"counter-value" : "1,565818", "event" : "a", "pcnt-running" : 100,00})"
                          "\n";
  EXPECT_EQ(read_text(row).rows, (Rows{{2, kGap}}));
  EXPECT_THAT(refusal(row + row.substr(0, 40)), HasSubstr("data:2:1: error: this row of perf's output is cut off"));
}

TEST(PerfTrace, RefusesMetricsWithoutCounts) {
  for (const std::string& text :
       Names{block("  GHz   insn per cycle\n  2.8   1.20\n"), "GHz,insn per cycle,\n2.8,1.20,\n",
             "{}\n{\"metric-value\" : \"\"}\n", " time,\n     0.020151017,,\n"}) {
    EXPECT_THAT(refusal(text), HasSubstr("--metric-only"));
  }
}

TEST(PerfTrace, ATableThatResemblesPerfIsStillATable) {
  EXPECT_EQ(read_text("a,host,kernel,b,ipc\n1,x,gemm,100,1.25\n").rows, (Rows{{1, 100}}));
}

}  // namespace
}  // namespace vp::cone
