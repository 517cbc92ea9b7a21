#include <algorithm>

#include "common/text.h"
#include "tests/platform/instruments/trace/traced_run.h"

namespace vp::test {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;

/// Without the heading.
std::vector<std::string> lines_in(const std::string& trace, CycleWindow window = {}) {
  std::vector<std::string> lines;
  std::istringstream text(trace);
  for (std::string line; std::getline(text, line);) {
    if (!line.starts_with('#') && window.contains(std::stoull(line))) lines.push_back(line);
  }
  return lines;
}

std::size_t instructions_in(const std::string& trace) {
  return std::ranges::count_if(lines_in(trace),
                               [](const std::string& line) { return line.find("trap: ") == std::string::npos; });
}

void expect_same_lines(const std::vector<std::string>& found, const std::vector<std::string>& expected) {
  ASSERT_FALSE(expected.empty());
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t index = 0; index < found.size(); ++index) ASSERT_EQ(found[index], expected[index]);
}

TEST(InstructionTraceTest, ShowsEachInstructionWithItsEffects) {
  const Recording run(traced(flow_program()));
  ASSERT_EQ(run.result.status, RunStatus::kFinished);
  const std::string& trace = run.files.at("hart0.trace");
  const std::vector<std::string> lines = lines_in(trace);
  const auto address = [&](const char* symbol) { return run.plan.images[0].find(symbol)->address; };

  EXPECT_EQ(instructions_in(trace), run.result.cores[0].whole_run.instructions);
  EXPECT_THAT(lines.front(), MatchesRegex(" +[0-9]+  M +80000000  _start +auipc gp,0x[0-9a-f]+ +gp=0x8[0-9a-f]+"));
  EXPECT_THAT(lines.back(), MatchesRegex(fmt::format(" +{}  M .* _exit.* sd .* store \\[{:#x}\\]=0x1",
                                                     run.result.cycles - 1, address("tohost"))));
  const auto expect_line = [&](const std::string& pattern) { EXPECT_THAT(lines, Contains(ContainsRegex(pattern))); };
  expect_line(fmt::format("{:x}  tail_caller +j {:#x}$", address("tail_caller"), address("leaf")));
  expect_line(fmt::format("leaf.* lhu .* a.=0xfffe  load \\[{:#x}\\]$", address("half")));
  expect_line(fmt::format("leaf\\+0x.* sh .* store \\[{:#x}\\]=0xfffc$", address("half")));
  expect_line(fmt::format("main\\+0x.* amoadd.d .* a.=0x28  atomic \\[{:#x}\\]$", address("total")));
  expect_line(fmt::format("-  +{:x}  trapper +trap: ecall from machine mode", address("trapper")));
  expect_line("sleeper\\+0x.* trap: .*interrupt");
  EXPECT_THAT(lines_in(run.files.at("hart1.trace")), testing::IsEmpty());
}

TEST(InstructionTraceTest, ShowsFloatingPointRegistersAndAccesses) {
  const SourceFile source("volatile float x = 1.5f; volatile double y; int main(void) { y = x * x; }");
  const std::vector<std::string> lines = lines_in(Recording(traced(bare(source.path))).files.at("hart0.trace"));
  for (const char* pattern : {"flw .* f..=0xffffffff3fc00000  load", "fmul.s .* f..=0xffffffff40100000$",
                              "fsd .* store .*=0x4002000000000000$"})
    EXPECT_THAT(lines, Contains(ContainsRegex(pattern)));
}

TEST(InstructionTraceTest, ShowsThePrivilegeMode) {
  const Recording run(traced(bare(guest("three_modes.c"))));
  std::string modes;
  for (const std::string& line : lines_in(run.files.at("hart0.trace"))) {
    if (line.find("ld t1,0(t1)") != std::string::npos) modes += trim(line).substr(trim(line).find(' ') + 2, 1);
  }
  EXPECT_EQ(modes, "MMMSSSSSUUUUUUU");
}

TEST(InstructionTraceTest, ShowsVirtualAddressesAndWhereAStoreWent) {
  const SourceFile source(R"(
// The second gigabyte shows DRAM, and machine mode accesses memory as the supervisor would.
unsigned long table[512] __attribute__((aligned(4096))) = {0, 0x80000000 >> 2 | 0xCF};
int main(void) {
  __asm__ volatile("li t0, -1; csrw pmpaddr0, t0; li t0, 0x1F; csrw pmpcfg0, t0; csrw satp, %0; sfence.vma;"
                   "li t0, 0x1800; csrc mstatus, t0; li t0, 0x20800; csrs mstatus, t0;"
                   "li t1, 0x41000000; sw t0, 8(t1); fence; lw t1, 8(t1); fence; csrc mstatus, t0"
                   : : "r"(8UL << 60 | (unsigned long)table >> 12) : "t0", "t1", "memory");
  return 0;
})");
  EXPECT_THAT(lines_in(Recording(traced(bare(source.path))).files.at("hart0.trace")),
              testing::IsSupersetOf({testing::EndsWith("store [0x41000008]=0x20800  physical 0x81000008"),
                                     testing::EndsWith("t1=0x20800  load [0x41000008]")}));
}

TEST(InstructionTraceTest, ShowsThePesCounterInstructions) {
  RunConfig config = flow_program();
  config.pe_firmware = traced_guest("waiting_pe.c");
  const Recording run(traced(config));
  const std::vector<std::string> lines = lines_in(run.files.at("pe.trace"));
  EXPECT_THAT(lines, Contains(ContainsRegex("vp_idle.* cnt.wfo .* a.=0x400000$")));
  EXPECT_THAT(lines, Contains(ContainsRegex("on_loads.* cnt.wr a1,0\\(a.\\)$")));
  EXPECT_THAT(lines, Contains(ContainsRegex(" sw .* store \\[0x1041d004\\]=0x")));
}

TEST(InstructionTraceTest, AWindowIsThatPartOfTheWholeEvenInALoopThatTheTwinSkips) {
  const Recording whole(traced(regulated_stressors(30'000)));
  for (const CycleWindow window : {CycleWindow{9'500, 9'800}, CycleWindow{13'333, 20'000}, CycleWindow{29'001}}) {
    RunPlan plan = whole.plan;
    plan.config.debug.trace = window;
    const Recording part(plan);
    expect_same_lines(lines_in(part.files.at("pe.trace")), lines_in(whole.files.at("pe.trace"), window));
    EXPECT_EQ(lines_in(part.files.at("hart1.trace")), lines_in(whole.files.at("hart1.trace"), window));
  }
}

TEST(InstructionTraceTest, WarnsOfAWindowAfterTheEnd) {
  const Recording run(traced(flow_program(), {500'000}));
  EXPECT_THAT(run.result.warnings,
              ElementsAre(HasSubstr("--trace recorded nothing"), HasSubstr("--timeline recorded nothing")));
}

TEST(TracingTest, TheRtlGivesTheSameFiles) {
  RunConfig waiting = flow_program();
  waiting.pe_firmware = traced_guest("waiting_pe.c");
  for (const RunConfig& config : {waiting, regulated_stressors(20'000)}) {
    const Recording fast(traced(config));
    const Recording rtl(traced(config, {}, Fidelity::kRtl));
    for (const char* name : {"hart0.trace", "pe.trace"}) {
      expect_same_lines(lines_in(fast.files.at(name)), lines_in(rtl.files.at(name)));
    }
    EXPECT_TRUE(fast.files == rtl.files);
  }
}

}  // namespace
}  // namespace vp::test
