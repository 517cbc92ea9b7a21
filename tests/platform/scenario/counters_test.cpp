#include <gmock/gmock.h>

#include "platform/counters/allotment.h"
#include "platform/instruments/sampler/sample_config.h"
#include "platform/scenario/experiment.h"
#include "tests/common/scratch_folder.h"

namespace vp {
namespace {

using testing::AllOf;
using testing::HasSubstr;

struct CountersInWords : InScratchFolder {
  /// `entries` begins on line 3.
  static std::vector<CounterSpec> counters(const std::string& entries) {
    write("s.toml", "format = 1\n[counters]\n" + entries);
    return resolve(read_scenario("s.toml"), {}).runs.front().config.part<SampleConfig>().counters;
  }
  static CounterSpec counter(const std::string& fields) { return counters("x = { " + fields + " }").front(); }
  static std::string error_in(const std::string& fields) {
    return error_of([&] { counter(fields); });
  }
};

// The expected words are those that the board's own software writes.
TEST_F(CountersInWords, GiveTheBoardsRegisterValues) {
  EXPECT_EQ(counter(R"(port = "spu0", event = "read_request")").event_sel(0), 0x5F001FU);
  EXPECT_EQ(counter(R"(port = "Memory", source = "core3", event = "write_request")").event_sel(0), 0x9F3F2FU);
  EXPECT_EQ(counter(R"(port = "evu0", event = "load")").event_sel(2), 0x1F0044U);
  const CounterSpec latency = counter(R"(port = "spu0", source = "fetch", event = "read_response", operation = "add")");
  EXPECT_EQ(latency.event_sel(0), 0x5F0F3FU);
  EXPECT_EQ(latency.event_info(), 0x8001E0U);
  EXPECT_EQ(
      counter(R"(port = "spu1", event = "write_request", operation = "count_in", shift = 3, lower = 1, upper = 2)")
          .event_info(),
      1U << 23 | 2U << 19 | 1U << 15 | 9U << 10 | 14U << 5 | 3U);
}

TEST_F(CountersInWords, MistakesPointAtTheWord) {
  EXPECT_THAT(error_in(R"(port = "evu0", event = "dcache_mis")"),
              AllOf(HasSubstr("s.toml:3:30"), HasSubstr("'dcache_miss'")));
  EXPECT_THAT(error_in(R"(port = "spu0", event = "load")"), HasSubstr("read_request, write_request"));
  EXPECT_THAT(error_in(R"(event = "load")"), HasSubstr("needs 'port'"));
  EXPECT_THAT(error_in(R"(port = "evu0", evnt = "load")"), HasSubstr("unknown key 'evnt'"));
  EXPECT_THAT(error_in(R"(port = "evu0", event = "load", operation = "add")"), HasSubstr("carry no value"));
  EXPECT_THAT(error_in(R"(port = "spu0", event = "read_response", operation = "count_gt")"),
              HasSubstr("needs 'lower'"));
  EXPECT_THAT(error_in(R"(port = "spu0", event = "read_response", operation = "count_gt", lower = 64)"),
              HasSubstr("'shift'"));
  EXPECT_THAT(error_of([] { counters(R"c("=cmd()" = { port = "evu0", event = "load" })c"); }),
              HasSubstr("cannot be the name"));
}

std::vector<CounterSpec> evu_counters(const std::vector<unsigned>& codes) {
  std::vector<CounterSpec> specs;
  specs.reserve(codes.size());
  for (const unsigned code : codes)
    specs.push_back({"c" + std::to_string(specs.size()), board_topology().port("evu0"), code});
  return specs;
}

TEST(Allotment, SharesASlotBetweenCountersOfOneEvent) {
  const Allotment allotment = allot(evu_counters({1, 2, 3, 4, 2}), {{"other", 0x8000'0000}}, false);
  ASSERT_EQ(allotment.turns.size(), 1U);
  const Allotment::Turn& turn = allotment.turns.front();
  EXPECT_EQ(turn[4].slot, turn[1].slot);
  EXPECT_EQ(turn[0].counter, 30U);
  EXPECT_EQ(turn[4].counter, 26U);
}

TEST(Allotment, RefusesAConflictWithBothOwnersNamed) {
  EXPECT_THAT(error_of([] {
                allot(evu_counters({1, 2, 3, 4, 5}), {}, false);
              }),
              AllOf(HasSubstr("'c4' needs a slot"), HasSubstr("c0, c1, c2, c3"), HasSubstr("multiplex")));
  EXPECT_THAT(error_of([] {
                allot(evu_counters({1, 2, 3}), {{"the firmware f", 0x3FFF'FFFF}}, false);
              }),
              AllOf(HasSubstr("needs 3"), HasSubstr("2 are free"), HasSubstr("30 belong to the firmware f")));
}

TEST(Allotment, MultiplexesOverSlotsAndCounters) {
  EXPECT_EQ(allot(evu_counters({1, 2, 3, 4, 5}), {}, true).turns.size(), 2U);
  EXPECT_EQ(allot(evu_counters({1, 2, 3, 4, 5}), {{"f", 0x3FFF'FFFF}}, true).turns.size(), 3U);
  EXPECT_THAT(error_of([] { check_multiplexing(3, 500, 1000, {}); }), HasSubstr("--sample 1500"));
  EXPECT_THAT(error_of([] { check_multiplexing(2, 100, 1000, {.clock_percent = 10}); }), HasSubstr("too short"));
}

TEST_F(CountersInWords, APrivilegeModeNeedsItsKey) {
  const CounterSpec loads = counter(R"(port = "evu0", source = "supervisor", event = "load")");
  EXPECT_EQ(loads.event_sel(2), 0x1F1F44U);
  EXPECT_NO_THROW(check_sources({loads}, {.evu_privilege = true}));
  EXPECT_THAT(error_of([&] { check_sources({loads}, {}); }), HasSubstr("apmu.evu_privilege"));
}

}  // namespace
}  // namespace vp
