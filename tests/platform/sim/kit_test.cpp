#include <gmock/gmock.h>

#include <regex>

#include "platform/guest/compiler.h"
#include "platform/instruments/pe_log/firmware_result.h"
#include "platform/instruments/pe_log/log_format.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "platform/instruments/sampler/sample_config.h"
#include "tests/common/scratch_folder.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::MatchesRegex;

struct KitTest : InScratchFolder {
  /// The firmware beside a program that sleeps for so many cycles.
  static RunConfig with_firmware(const std::string& source, Cycle cycles = 5000) {
    write("pe.c", "#include <vp/pe.h>\n" + source);
    write("wait.c", fmt::format(R"c(#include <vp/mmio.h>
        int main(void) {{
          *(volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIMECMP) = {} / 2;
          __asm__("csrs mie, %0; wfi" : : "r"(0x80));
          return 0;
        }})c",
                                cycles));
    RunConfig config = bare("wait.c");
    config.pe_firmware = "pe.c";
    return config;
  }
  static std::string refusal(const RunConfig& config) {
    return error_of([&] { prepare_runs({config}); });
  }
};

TEST(LogFormat, PrintsAsTheHostsPrintfDoes) {
  const auto text = [](std::uint32_t) { return std::string("abc"); };
  const std::array<std::uint32_t, 6> words = {0xFFFFFFFB, 0xFFFFFFFB, 0xBEEF, 'q', 0, 8};
  std::array<char, 100> expected{};
  std::snprintf(expected.data(), expected.size(), "%+5d|%u|%#08x|%c|%-5.2s|%o 100%%", -5, 0xFFFFFFFBU, 0xBEEFU, 'q',
                "abc", 8U);
  EXPECT_EQ(format_log_text("%+5d|%lu|%#08x|%c|%-5.2s|%o 100%%", words, text), expected.data());
  EXPECT_EQ(format_log_text("%d {}", {}, text), "%d {}");
}

TEST_F(KitTest, TextAndRecordsReachTheConsoleAndTheirFiles) {
  const GuestRun run(with_firmware(R"(
      VP_RECORD(row, uint32_t big, small; int level;);
      VP_RECORD(never, int32_t x;);
      int main(void) {
        VP_LOG("plain");
        VP_EMIT(row, .big = 0xFFFFFFFF, .level = -7);
        VP_LOG("%s is %d\n", "answer", -42);
        return 0;
      })"));
  EXPECT_THAT(run.file("console.txt"), MatchesRegex("\\[pe [0-9]+\\] plain\n\\[pe [0-9]+\\] answer is -42\n"));
  EXPECT_THAT(run.file("row.csv"), MatchesRegex("cycle,big,small,level\n[0-9]+,4294967295,0,-7\n"));
  EXPECT_EQ(run.file("never.csv"), "cycle,x\n");
}

TEST_F(KitTest, NoRecordIsLostInSilence) {
  RunConfig config = with_firmware(R"(
      VP_RECORD(tick, uint32_t n, a, b, c;);
      int main(void) { for (uint32_t n = 0; n < 500; ++n) VP_EMIT(tick, .n = n); return 0; })",
                                   60'000);
  const GuestRun roomy(config);
  EXPECT_EQ(std::ranges::count(roomy.file("tick.csv"), '\n'), 501);
  EXPECT_THAT(roomy.file("tick.csv"), testing::EndsWith(",499,0,0,0\n"));
  EXPECT_THAT(roomy.result.warnings, testing::IsEmpty());

  config.soc.apmu.dspm_bytes = 1024;
  const GuestRun tight(config);
  const std::uint64_t lost = tight.result.stats.get<FirmwareResult>("firmware").lost_log_entries;
  EXPECT_GT(lost, 0U);
  EXPECT_EQ(std::ranges::count(tight.file("tick.csv"), '\n') + lost, 501U);
  EXPECT_THAT(tight.result.warnings, testing::ElementsAre(HasSubstr("were lost")));
}

TEST_F(KitTest, AStackOverflowIsReportedWithItsFunction) {
  RunConfig config = with_firmware(R"(
      VP_PARAMETER(depth) = 3;
      __attribute__((noinline)) int dive(int n) { volatile int room[25]; room[0] = n; return n == 0 ? 0 : dive(n - 1) + room[0]; }
      int main(void) { return dive(vp_param_depth); })");
  config.soc.apmu.dspm_bytes = 1024;
  const GuestRun shallow(config);
  EXPECT_EQ(shallow.result.status, RunStatus::kFinished);
  EXPECT_THAT(shallow.result.stats.get<FirmwareResult>("firmware").stack_bytes,
              AllOf(testing::Ge(400U), testing::Le(600U)));

  config.parameters["depth"] = {20};
  const GuestRun deep(config);
  EXPECT_EQ(deep.result.status, RunStatus::kHung);
  EXPECT_THAT(deep.diagnosis(), ContainsRegex("stack overflowed at pc 0x[0-9a-f]+ .dive"));
}

TEST_F(KitTest, RefusesWhatCannotShareThePe) {
  RunConfig config = with_firmware("VP_COMPONENT(mine, 5) = {.claims = {.counters = 1 << 7}};");
  config.pe_components = {"token_bucket"};
  EXPECT_THAT(refusal(config),
              AllOf(HasSubstr("counter 7"), HasSubstr("component mine"), HasSubstr("component token_bucket")));
  config = with_firmware("int main(void) { return 0; }");
  config.pe_components = {"token_bucket"};
  EXPECT_THAT(refusal(config), HasSubstr("never calls vp_run"));
  EXPECT_THAT(refusal(with_firmware("VP_RECORD(r, float x;);")), HasSubstr("cannot have the field 'float x'"));
  EXPECT_THAT(refusal(with_firmware("VP_RECORD(counters, int x;);")), HasSubstr("would replace a file"));
}

TEST_F(KitTest, RefusesALogLineThatWouldPrintWrongly) {
  const auto refusal_of = [](const std::string& call) {
    return refusal(with_firmware("int main(void) { " + call + "; }"));
  };
  EXPECT_THAT(refusal_of(R"(VP_LOG("%.2f %d", 1.5F, 3))"), HasSubstr("a conversion that the log cannot print"));
  EXPECT_THAT(refusal_of(R"(VP_LOG("%d %hhu 5%%", 1))"), HasSubstr("2 conversions and 1 arguments"));
  EXPECT_THAT(refusal_of(R"(VP_LOG("%u", 1ULL))"), HasSubstr("does not build"));
  EXPECT_THAT(refusal(with_firmware("VP_RECORD(r, int cycle;);")), HasSubstr("a field 'cycle'"));
}

TEST_F(KitTest, TheFirstTrapEndsTheRun) {
  const GuestRun run(with_firmware(R"(
      #include <assert.h>
      VP_PARAMETER(zero) = 0;
      int main(void) { assert(vp_param_zero > 0); return 0; })"));
  EXPECT_THAT(run.file("console.txt"), MatchesRegex("[^\n]*pe.c:5: main: assertion 'vp_param_zero > 0' failed\n"));
  EXPECT_EQ(run.result.status, RunStatus::kHung);
}

TEST_F(KitTest, AJumpToNowhereNamesItsOrigin) {
  const GuestRun run(with_firmware("void (*volatile missing)(void); int main(void) { missing(); return 0; }"));
  EXPECT_THAT(run.diagnosis(), ContainsRegex("at pc 0x0 .*coming from pc 0x[0-9a-f]+ .main"));
}

TEST_F(KitTest, SaysWhatWillHaveNoEffect) {
  const auto notices = [](const std::string& source) { return prepare_runs({with_firmware(source)}).front().notices; };
  using testing::ElementsAre;
  EXPECT_THAT(notices(""), ElementsAre(HasSubstr("does nothing")));
  EXPECT_THAT(notices("int main(void) { return vp_halt(0); }"), ElementsAre(HasSubstr("no halt handler")));
  for (const char* regulator : {"token_bucket", "mempol", "memguard"}) {
    RunConfig config = with_firmware("");
    config.pe_firmware = regulator;
    EXPECT_THAT(prepare_runs({config}).front().notices, ElementsAre(HasSubstr("no halt handler")));
  }
}

TEST_F(KitTest, ParametersLeaveBuiltInProgramsAlone) {
  RunConfig config = small_scenario("llc_r", false);
  const std::string plain = prepare_runs({config}).front().digest;
  config.parameters["accesses"] = {20};
  EXPECT_EQ(prepare_runs({config}).front().digest, plain);
}

TEST_F(KitTest, AFileThatOnlyTheLinkerReadsIsPartOfTheBuild) {
  write("main.c", "extern char answer[]; char* volatile kept = answer; int main(void) { return kept != 0; }");
  for (const char* flag : {"-Wl,answer.ld", "-Wl,--no-undefined,--script=answer.ld", "-Tanswer.ld"}) {
    for (const unsigned answer : {1, 2}) {
      write("answer.ld", fmt::format("answer = {};", answer));
      EXPECT_EQ(Compiler()
                    .build({.name = "main", .sources = {"main.c"}, .flags = {flag, "-DVP_MAIN_HART=0"}})
                    .find("answer")
                    ->address,
                answer)
          << flag;
    }
  }
}

TEST_F(KitTest, TheLinkOffsetMovesAddressesButNotTheImage) {
  RunConfig config = with_firmware("int main(void) { return 0; }");
  config.pe_flags = {"-Wl,--defsym=VP_LINK_OFFSET=-4"};
  const Image firmware = *prepare_runs({config}).front().plan->firmware;
  EXPECT_EQ(firmware.entry, VP_ISPM_BASE - 4);
  EXPECT_EQ(firmware.segments.front().address, VP_ISPM_BASE);
}

TEST_F(KitTest, OptionalSamplingGivesWayToFirmware) {
  RunConfig config = with_firmware("VP_COMPONENT(greedy, 5) = {.claims = {.evu_slots = 0x3}};");
  config.part<SampleConfig>().cycles = 1000;
  EXPECT_THAT(refusal(config), AllOf(HasSubstr("'l1d_eviction' needs a slot"), HasSubstr("component greedy")));
  config.part<SampleConfig>().optional = true;
  EXPECT_THAT(prepare_runs({config}).front().notices, testing::ElementsAre(HasSubstr("not sampled")));
}

RunConfig with_queue(const std::string& program) {
  RunConfig config = small_scenario("idle", true);
  config.cores[0].program = program;
  config.pe_components = {"queue"};
  return config;
}

TEST(QueueTest, RefusesWithAnErrorCodeAndGoesOn) {
  const GuestRun run(with_queue(guest("queue_refusals.c")));
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
}

TEST(QueueTest, AnInstalledHistogramSeesWhatTheSimulatorSeesWhileTheRegulatorKeepsItsPace) {
  RunConfig config = with_queue(VP_SOURCE_DIR "/firmware/examples/histogram_demo.c");
  config.part<RegulatorConfig>().shares[0] = 100;
  config.cores[1].program = "mm_rw";
  GuestRun run(config);
  ASSERT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();

  const std::string console = run.file("console.txt");
  const std::regex bin("from +([0-9]+) cycles: ([0-9]+)");
  double reads = 0;
  double least_latency = 0;
  for (std::sregex_iterator line(console.begin(), console.end(), bin), end; line != end; ++line) {
    reads += std::stod(line->str(2));
    least_latency += std::stod(line->str(1)) * std::stod(line->str(2));
  }
  // The histogram also sees the few misses of the calls around the measured region.
  const CoreTally& tally = run.result.cores[0].measured;
  EXPECT_THAT(reads - static_cast<double>(tally.llc_reads), AllOf(testing::Ge(0), testing::Le(25)));
  EXPECT_THAT(tally.mean_read_latency - least_latency / reads, AllOf(testing::Ge(0), testing::Lt(25)));
  EXPECT_EQ(run.simulation.soc.peek32(VP_APMU_COUNTER0 + 22 * VP_COUNTER_STRIDE + VP_COUNTER_EVENT_SEL), 0U);

  const auto polls = std::ranges::count(run.file("regulator.csv"), '\n') / VP_NUM_CORES;
  EXPECT_NEAR(static_cast<double>(polls), static_cast<double>(run.result.cycles) / 2000, 1.5);
}

TEST_F(KitTest, ARemovedComponentLeavesCleanCountersAndAFaultInOneHasItsFunction) {
  write("part.c", R"(#include <vp/loadable.h>
      static int32_t crash(struct VpComponent* self, uint32_t* words, unsigned count) { __builtin_trap(); }
      VP_LOADABLE(uint32_t, 1U << COUNTER) {
        if ((*vp_counter_reg(COUNTER, VP_COUNTER_VALUE) | *vp_counter_reg(COUNTER, VP_COUNTER_EVENT_INFO)) != 0) return;
        *vp_counter_reg(COUNTER, VP_COUNTER_EVENT_INFO) = 1U << VP_INFO_IRQ_ENABLE_SHIFT;
        *vp_counter_reg(COUNTER, VP_COUNTER_VALUE) = VP_COUNTER_PENDING | VP_COUNTER_OVERFLOW;
        self->on_request = crash;
      })");
  write("os.c", R"(#include <vp/queue_client.h>
      VP_LOADABLE_IMAGE(part);
      int main(void) {
        uint32_t word = 0;
        return vp_install(1, vp_loadable_part) || vp_remove(1) || vp_install(1, vp_loadable_part) || vp_configure(1, &word, 1);
      })");
  RunConfig config = with_queue("os.c");
  config.pe_flags = {"-DCOUNTER=24"};
  EXPECT_THAT(GuestRun(config).diagnosis(), ContainsRegex("trapped: breakpoint .*crash.* of part.c"));
}

struct BenchmarkTest : InScratchFolder {};

TEST_F(BenchmarkTest, TellsSimulatedTimeAndAFilesSize) {
  write("five.txt", "12345");
  write("main.c", R"(#include <stdio.h>
      #include <sys/stat.h>
      #include <sys/time.h>
      #include <time.h>
      int main(void) {
        struct stat status;
        struct timeval now;
        if (stat("five.txt", &status) != 0 || status.st_size != 5 || time(NULL) != 0) return 1;
        while (clock() < CLOCKS_PER_SEC / 1000) {}
        gettimeofday(&now, NULL);
        puts(now.tv_usec / 100 == 10 ? "1 ms" : "wrong");
        return 0;
      })");
  RunConfig config = bare("main.c");
  config.cores[0].files = {"five.txt"};
  config.cores[0].flags = {"-flto"};
  config.cores[0].begin_symbol = "park";
  const GuestRun run(config);
  EXPECT_EQ(run.file("console.txt"), "1 ms\n") << run.diagnosis();
  EXPECT_NEAR(static_cast<double>(run.result.cycles), 21'000, 1000);
  EXPECT_THAT(run.result.warnings, testing::ElementsAre(HasSubstr("never reached 'park'")));
}

TEST_F(BenchmarkTest, HasSourcesHeadersFlagsArgumentsAndFiles) {
  write("inc/sum.h", "int sum(const char* path);");
  write("sum.c", R"(#include <stdio.h>
      int sum(const char* path) {
        FILE* file = fopen(path, "r");
        if (file == NULL) return -1;
        int total = 0;
        for (int value; fscanf(file, "%d", &value) == 1;) total += value;
        rewind(file);
        total += fgetc(file) == '1' ? 1000 : 0;
        fclose(file);
        return total;
      })");
  write("main.c", R"(#include <stdio.h>
      #include <sum.h>
      int main(int argc, char** argv) {
        printf("%d %s|%s|%d %d %d", argc, argv[0], argv[2], sum(argv[1]) * FACTOR, sum("absent"), argv[argc] == NULL);
        return fopen(argv[1], "r+") != NULL;
      })");
  write("data/numbers.txt", "1 2 39");
  RunConfig config = small_scenario("idle", false);
  config.cores[0] = {};
  config.part<RegulatorConfig>().shares = {100, 25, 25, 100};
  config.cores[3] = {.program = "main.c",
                     .ways = {},
                     .sources = {"sum.c"},
                     .includes = {"inc"},
                     .flags = {"-DFACTOR=2"},
                     .args = {"elsewhere/numbers.txt", "two words"},
                     .files = {"data/numbers.txt"}};
  const GuestRun run(config);
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  EXPECT_EQ(run.file("console.txt"), "3 main|two words|2084 -1 1");

  config.cores[3].files = {"data/missing.txt"};
  EXPECT_THAT(error_of([&] { prepare_runs({config}); }),
              AllOf(HasSubstr("data/missing.txt"), HasSubstr("No such file")));
}

TEST_F(BenchmarkTest, APrebuiltFileNamesItsRegionAndItsExitBySymbol) {
  // picolibc's own start-up code and linker script, with a stack at the top of the second 64 MiB.
  write("stock.c", R"(
      volatile long sink[8 * 300];
      __attribute__((noipa)) void kernel(int depth) { for (int i = 0; i < 100; ++i) sink[800 * depth + 8 * i] = i; if (depth) kernel(depth - 1); sink[0] = 0; }
      __attribute__((noipa)) void after(void) { for (int i = 0; i < 2000; ++i) sink[0] = i; }
      void _exit(int code) { for (;;) sink[1] = code; }
      int main(void) { kernel(2); after(); return 7; })");
  ASSERT_EQ(
      std::system((compiler_command(Processor::kCore) +
                   " -O2 --specs=picolibc.specs --crt0=hosted stock.c -o stock.elf -Wl,--defsym=__flash=0x80000000,"
                   "--defsym=__ram=0x80100000,--defsym=__ram_size=0x7F00000")
                      .c_str()),
      0);
  RunConfig config = small_scenario("mm_rw", true);
  config.cores[0].program = "stock.elf";
  EXPECT_THAT(error_of([&] { prepare_runs({config}); }), HasSubstr("core0.exit"));
  config.cores[0].exit_symbol = "_exit";
  config.cores[0].begin_symbol = "kernal";
  EXPECT_THAT(error_of([&] { prepare_runs({config}); }), HasSubstr("did you mean 'kernel'?"));

  config.cores[0].begin_symbol = "kernel";
  const GuestRun run(config);
  EXPECT_EQ(run.result.exit_code, 7U) << run.diagnosis();
  EXPECT_GE(run.plan.images.at(run.plan.programs[1]).entry, 0x8800'0000U);
  const CoreResult& victim = run.result.cores[0];
  EXPECT_GT(victim.measured.halted_cycles, 0U);
  EXPECT_GT(victim.measured.instructions, 3 * 100 * 4U);
  EXPECT_GT(victim.whole_run.instructions - victim.measured.instructions, 2000 * 3U);

  config.cores[0].end_symbol = "after";
  EXPECT_NEAR(static_cast<double>(GuestRun(config).result.cores[0].measured.instructions),
              static_cast<double>(victim.measured.instructions), 40);
}

}  // namespace
}  // namespace vp::test
