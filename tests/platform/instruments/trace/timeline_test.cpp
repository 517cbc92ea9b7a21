#include <algorithm>
#include <numeric>

#include "common/digest.h"
#include "common/text.h"
#include "platform/instruments/regulation/regulation_result.h"
#include "platform/instruments/timeline/slice_track.h"
#include "tests/platform/instruments/trace/trace_events.h"
#include "tests/platform/instruments/trace/traced_run.h"

namespace vp::test {
namespace {

using Slice = TraceEvents::Slice;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::MatchesRegex;

TraceEvents events_of(const Recording& run) { return TraceEvents(run.files.at("timeline.json")); }

Cycle total_length(const std::vector<Slice>& slices) {
  return std::accumulate(slices.begin(), slices.end(), Cycle{0},
                         [](Cycle sum, const Slice& slice) { return sum + slice.end - slice.begin; });
}

/// The paths below main, without it.
std::vector<std::string> calls_of_main(const TraceEvents& events) {
  constexpr std::string_view kMain = "_start>main>";
  std::vector<std::string> calls;
  for (const std::string& path : events.paths("Core 0/functions")) {
    if (path.starts_with(kMain)) calls.push_back(path.substr(kMain.size()));
  }
  return calls;
}

TEST(TimelineTest, NestsCallsTailCallsLongJumpsAndTraps) {
  const Recording run(traced(flow_program()));
  const TraceEvents events = events_of(run);
  EXPECT_THAT(
      calls_of_main(events),
      ElementsAre("tail_caller", "leaf", "recurse", "recurse>recurse", "recurse>recurse>recurse", "catcher",
                  "catcher>setjmp", "catcher>thrower", "catcher>thrower>longjmp", "catcher>leaf", "trapper",
                  "trapper>trap: ecall from machine mode", "trapper>trap: ecall from machine mode>handler", "sleeper",
                  MatchesRegex("sleeper>trap: [^>]*interrupt[^>]*"), MatchesRegex("sleeper>trap: [^>]*>handler")));
  EXPECT_EQ(events.slices.at("Core 0/functions").back().end, run.result.cycles);

  // mtime advances in every other cycle, and the program sets its alarm to 5000.
  const Slice timer = events.slices.at("Interrupts/timer of hart 0").at(0);
  EXPECT_EQ(timer.begin, 10'001U);
  const Slice sleep = events.with_path("Core 0/sleep", "wfi").at(0);
  EXPECT_NEAR(sleep.end, timer.begin + 2, 2);
  EXPECT_GT(timer.end, sleep.end);
}

TEST(TimelineTest, AWindowIsThatPartOfTheWhole) {
  const auto expect_part = [](const Recording& whole, CycleWindow window) {
    SCOPED_TRACE(fmt::format("{}:{}", window.from, window.to));
    std::map<std::string, std::vector<Slice>> expected;
    for (const auto& [track, slices] : events_of(whole).slices) {
      for (const Slice& slice : slices) {
        const Slice cut{slice.path, std::max(slice.begin, window.from), std::min(slice.end, window.to),
                        slice.end <= window.to ? slice.outcome : ""};
        if (cut.begin < cut.end) expected[track].push_back(cut);
      }
    }
    RunPlan plan = whole.plan;
    plan.config.debug.trace.reset();
    plan.config.debug.timeline = window;
    EXPECT_EQ(events_of(Recording(plan)).slices, expected);
  };
  const Recording flow(traced(flow_program()));
  const Slice innermost = events_of(flow).with_path("Core 0/functions", "_start>main>recurse>recurse>recurse").at(0);
  expect_part(flow, {innermost.begin + 20, innermost.end + 1});
  expect_part(flow, {innermost.end, 10'003});
  expect_part(Recording(traced(regulated_stressors(30'000))), {13'333, 24'000});
}

TEST(TimelineTest, HaltsInterruptsAndGraphsAgreeWithTheRunsOwnFigures) {
  const Recording run(traced(regulated_stressors(61'800)));  // It ends between two polls.
  const TraceEvents events = events_of(run);
  const CoreResult& core = run.result.cores[1];
  const Regulation regulation = regulation_of(run.result, 1).value();
  ASSERT_GT(regulation.halts, 2U);

  const std::vector<Slice> halts = events.with_path("Core 1/sleep", "halted");
  EXPECT_EQ(halts.size(), regulation.halts);
  EXPECT_EQ(total_length(halts), core.whole_run.halted_cycles);

  std::vector<Cycle> commands;
  std::map<Cycle, double> tokens;
  for (const std::string_view row : split(run.files.at("regulator.csv"), '\n')) {
    const std::vector<std::string_view> cells = split(row, ',');
    if (cells.size() < 9 || cells[2] != "1") continue;
    const Cycle cycle = std::stoull(std::string(cells[1]));
    tokens[cycle] = std::stod(std::string(cells[8]));
    if (cells[7] != "-") commands.push_back(cycle);
  }
  EXPECT_EQ(events.counters.at("Core 1/tokens"), tokens);
  const std::vector<Slice> handlers = events.with_path("PE/handlers", "poll_cores");
  ASSERT_EQ(handlers.size(), tokens.size());
  auto poll = tokens.begin();
  for (const Slice& handler : handlers) EXPECT_TRUE((CycleWindow{handler.begin, handler.end}.contains(poll++->first)));

  const std::vector<Slice>& interrupts = events.slices.at("Interrupts/counter 1");
  ASSERT_EQ(interrupts.size(), commands.size());
  for (std::size_t index = 0; index < commands.size(); ++index) {
    EXPECT_GT(interrupts[index].begin, commands[index]);
    EXPECT_LT(interrupts[index].begin, commands[index] + regulation.loop_cycles);
    EXPECT_EQ(interrupts[index].outcome, "claimed by hart 1");
  }
  EXPECT_LT(interrupts[0].end, halts[0].begin);

  const auto integral = [&](const std::string& name) {
    double sum = 0;
    const std::map<Cycle, double>& points = events.counters.at("Core 1/" + name + " per 1000 cycles");
    for (const auto& [from, rate] : points) {
      const auto next = points.upper_bound(from);
      sum += rate * static_cast<double>((next == points.end() ? run.result.cycles : next->first) - from) / 1000;
    }
    return sum;
  };
  EXPECT_NEAR(integral("instructions"), core.whole_run.instructions, 0.01);
  EXPECT_NEAR(integral("LLC reads"), core.whole_run.llc_reads, 0.01);
  EXPECT_NEAR(integral("DRAM reads"), core.whole_run.mem_reads, 0.01);
}

TEST(TimelineTest, ShowsWhatThePeWaitsForAndWhatItWritesToCounters) {
  RunConfig config = flow_program();
  config.pe_firmware = traced_guest("waiting_pe.c");
  const Recording run(traced(config));
  const TraceEvents events = events_of(run);
  EXPECT_THAT(events.paths("PE/handlers"), ElementsAre("set_up", "on_loads"));
  EXPECT_THAT(events.paths("PE/waits"), ElementsAre("cnt.wfo", "cnt.wfp"));
  EXPECT_THAT(events.paths("PE/functions"), Contains(EndsWith("vp_run>on_loads")));
  EXPECT_EQ(events.slices.at("PE/waits").back().end, run.result.cycles);
  EXPECT_THAT(events.counters.at("APMU/counter 21"), ElementsAre(testing::Pair(testing::_, 1 << 22)));
  EXPECT_THAT(events.counters, Contains(testing::Key("APMU/counter 22: read_request on spu0")));
}

TEST(TimelineTest, NamesTheFunctionsOfAComponentThatACoreInstalled) {
  RunConfig config;
  config.cores[0].program = VP_SOURCE_DIR "/firmware/examples/histogram_demo.c";
  config.pe_components = {"queue"};
  config.max_cycles = 60'000;
  const Recording run(traced(config));
  EXPECT_THAT(events_of(run).paths("PE/handlers"), Contains("on_response"));
  EXPECT_THAT(run.files.at("pe.trace"), HasSubstr(" on_response+0x"));
}

TEST(TimelineTest, AnyNameStaysTextAndCodeWithoutOneShowsItsAddress) {
  RunPlan plan = *prepare_runs({traced(flow_program())}).front().plan;
  Image& image = plan.images[0];
  const auto rename = [&](const std::string& from, const std::string& to) {
    const Image::Symbol symbol = *image.find(from);
    image.symbols.erase(from);
    image.symbols[to] = symbol;
    image.code_labels[symbol.address] = to;
  };
  rename("leaf", "a\"b\\c\n\xC3\xA9\xFF");
  const Recording odd(plan);
  EXPECT_EQ(calls_of_main(events_of(odd)).at(1), "a\"b\\c\n\u00E9\uFFFD");
  EXPECT_THAT(odd.files.at("hart0.trace"), HasSubstr("  a\"b\\c \xC3\xA9"));

  const auto address = [&](const char* symbol) { return image.find(symbol)->address; };
  image.code_labels.clear();
  EXPECT_THAT(events_of(Recording(plan)).paths("Core 0/functions"),
              Contains(fmt::format("{:#x}>{:#x}>{:#x}", address("_start"), address("main"), address("catcher"))));
}

TEST(TimelineTest, DeepRecursionIsCutOffAndUnwinds) {
  const SourceFile source(R"(
__attribute__((noipa)) void down(int depth) { if (depth > 0) down(depth - 1); __asm__ volatile(""); }
__attribute__((noipa)) void after(void) {}
int main(void) { down(1000); after(); return 0; })");
  const std::vector<std::string> calls = calls_of_main(events_of(Recording(traced(bare(source.path)))));
  EXPECT_EQ(calls.size(), 126U + 1);
  EXPECT_EQ(calls.back(), "after");
}

TEST(TimelineTest, ALongRunLosesItsShortSlicesAndKeepsTheLongOnes) {
  const ScratchFolder folder;
  Canvas canvas(folder.path() / "timeline.json", {});
  canvas.slices = {100, 10};
  SliceTrack track(canvas, canvas.file.add_group("Core"), "functions");
  for (Cycle phase = 0; phase < 10'000'000; phase += 1'000'000) {
    track.open({"long"}, phase);
    for (Cycle call = phase; call < phase + 900'000; call += 100) {
      track.open({"short"}, call);
      track.close(call + 50);
    }
    track.close(phase + 900'000);
  }
  canvas.file.close();

  const TraceEvents events(read_bytes(folder.path() / "timeline.json"));
  EXPECT_EQ(total_length(events.with_path("Core/functions", "long")), 9'000'000U);
  // In full, and then with 2, 4, 8, 16 and 32 cycles as the shortest.
  EXPECT_EQ(events.with_path("Core/functions", "long>short").size(), 100U + 5 * 10);
  EXPECT_EQ(canvas.thinned_from, 150U * 100);
}

}  // namespace
}  // namespace vp::test
