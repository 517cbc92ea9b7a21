#include <gmock/gmock.h>

#include <map>
#include <numeric>

#include "common/text.h"
#include "platform/instruments/sampler/sample_config.h"
#include "platform/workloads/stressor/stressor_config.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

using testing::HasSubstr;

/// counters.csv by column; -1 for an empty cell.
struct Samples {
  explicit Samples(const GuestRun& run) {
    std::istringstream lines(run.file("counters.csv"));
    std::string header;
    std::getline(lines, header);
    const std::vector<std::string_view> names = split(header, ',');
    for (std::string line; std::getline(lines, line);) {
      const std::vector<std::string_view> cells = split(line, ',');
      EXPECT_EQ(cells.size(), names.size());
      for (std::size_t index = 0; index < names.size(); ++index) {
        columns[std::string(names[index])].push_back(cells[index].empty() ? -1 : std::stod(std::string(cells[index])));
      }
    }
  }
  double total(const char* name) const {
    return std::accumulate(columns.at(name).begin(), columns.at(name).end(), 0.0);
  }

  std::map<std::string, std::vector<double>> columns;
};

CounterSpec of_reads(const char* name, unsigned opcode) {
  return {name, board_topology().port("spu0"), VP_SPU_READ_RESPONSE, std::nullopt,
          CounterSpec::Operation{.opcode = opcode, .last_bit = 15}};
}

TEST(SamplingTest, DoesNotDisturbARegulatedRunAndAgreesWithItsTallies) {
  RunConfig config = small_scenario("mm_rw", true);
  const GuestRun plain(config);
  config.part<SampleConfig>().cycles = 777;
  const GuestRun sampled(config);
  EXPECT_EQ(sampled.result.cycles, plain.result.cycles);
  EXPECT_EQ(sampled.file("regulator.csv"), plain.file("regulator.csv"));
  EXPECT_THAT(sampled.result.warnings, testing::IsEmpty());

  const Samples samples(sampled);
  const CoreTally& tally = sampled.result.cores[0].whole_run;
  EXPECT_EQ(samples.columns.at("llc_read").size(), (plain.result.cycles + 776) / 777);
  EXPECT_GT(tally.mem_reads, 50U);
  // A request of the last few cycles may not have reached its counter.
  EXPECT_NEAR(samples.total("llc_read"), static_cast<double>(tally.llc_reads), 1);
  EXPECT_NEAR(samples.total("mem_read"), static_cast<double>(tally.mem_reads), 1);
  EXPECT_NEAR(samples.total("l1d_miss") + samples.total("l1i_miss"), static_cast<double>(tally.llc_reads), 2);
}

TEST(SamplingTest, CountsAcrossTheWrapOfACounter) {
  RunConfig config;
  config.cores[0] = {.program = "mm_r", .ways = {0}, .accesses = 40'000};
  config.soc.ccu.snoop_cycles = 3;
  config.soc.crossbar = {.request_cycles = 2, .response_cycles = 2};
  config.part<StressorConfig>().mm_bytes = 32 << 10;
  // Info bit 16 is always set, so each request adds more than 2^16.
  config.part<SampleConfig>() = {.cycles = 100'000'000,
                                 .counters = {{"reads", board_topology().port("spu0"), VP_SPU_READ_REQUEST},
                                              {"scaled", board_topology().port("spu0"), VP_SPU_READ_REQUEST,
                                               std::nullopt, CounterSpec::Operation{.last_bit = 16}},
                                              {"unaligned", board_topology().port("spu0"), VP_SPU_READ_REQUEST,
                                               std::nullopt, CounterSpec::Operation{.first_bit = 15, .last_bit = 15}}}};
  const Samples samples{GuestRun(config)};
  ASSERT_EQ(samples.columns.at("scaled").size(), 1U);
  EXPECT_GT(samples.total("scaled"), 0x1p31);
  EXPECT_EQ(samples.total("scaled"), (0x1p16 + 16) * samples.total("reads") + 0x1p15 * samples.total("unaligned"));
}

TEST(SamplingTest, GivesEachSampleItsOwnSumAndExtremes) {
  RunConfig config = small_scenario("mm_rw", false);
  config.part<SampleConfig>() = {
      .cycles = 5000,
      .counters = {of_reads("sum", VP_OP_ADD), of_reads("most", VP_OP_KEEP_MAX), of_reads("least", VP_OP_KEEP_MIN)}};
  const GuestRun run(config);
  const Samples samples(run);
  const CoreTally& tally = run.result.cores[0].whole_run;
  const std::vector<double>& most = samples.columns.at("most");
  const std::vector<double>& least = samples.columns.at("least");
  EXPECT_EQ(std::ranges::max(most), static_cast<double>(tally.worst_read_latency));
  EXPECT_NEAR(samples.total("sum") / static_cast<double>(tally.llc_reads), tally.mean_read_latency, 2);
  // The victim reads nothing while it waits for the stressors.
  EXPECT_EQ(most[4], 0);
  EXPECT_EQ(least[4], -1);
  // The harts share the stub's data, and a fill from another cache is the quickest read there is.
  EXPECT_EQ(least[0], 11);
  EXPECT_GT(most[0], 29);
}

TEST(SamplingTest, WarnsWhenTheGuestOverwritesWhatIsSampled) {
  const SourceFile firmware(R"(
      #include <vp/counter_instructions.h>
      #include <vp/mmio.h>
      int main(void) {
        for (volatile int wait = 0; wait < 500; ++wait) {}
        vp_counter_write(28, vp_counter_read(28));
        *vp_counter_reg(27, VP_COUNTER_EVENT_SEL) = 0;
        *vp_reg32(VP_EVU_BASE + VP_EVU_SLOT0 - 4 * 3) = VP_EVU_LOAD;
        return 0;
      })");
  RunConfig config = small_scenario("idle", false);
  config.pe_firmware = firmware.path;
  config.part<SampleConfig>().cycles = 1000;
  const GuestRun run(config);
  EXPECT_THAT(run.result.warnings, testing::UnorderedElementsAre(HasSubstr("slot 3 of core 0's EVU, so 'l1i_miss'"),
                                                                 HasSubstr("counter 28, so 'llc_read'"),
                                                                 HasSubstr("counter 27, so 'llc_read_fetch'")));
  const Samples samples(run);
  EXPECT_GT(samples.columns.at("llc_read").front(), 0);
  EXPECT_EQ(samples.columns.at("llc_read").back(), -1);
  EXPECT_GE(samples.columns.at("llc_read_data").back(), 0);
}

TEST(SamplingTest, MultiplexedEstimatesAreNoisyButNearTheExactCounts) {
  const auto evu = [](const char* name, unsigned code) {
    return CounterSpec{name, board_topology().port("evu0"), code};
  };
  RunConfig config;
  config.cores[0] = {.program = "paging", .ways = {}, .accesses = 12'000};
  config.part<SampleConfig>() = {.cycles = 2000,
                                 .counters = {evu("walk", VP_EVU_WALK), evu("read", VP_EVU_WALK_READ),
                                              evu("4k", VP_EVU_WALK_4K), evu("fault", VP_EVU_WALK_FAULT)}};
  const GuestRun exact_run(config);
  ASSERT_EQ(exact_run.result.status, RunStatus::kFinished) << exact_run.diagnosis();
  const Samples exact(exact_run);

  // One access in eight faults, as the program's generator decides.
  std::uint64_t state = 1;
  unsigned faults = 0;
  for (unsigned access = 0; access < 12'000; ++access) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    faults += state >> 61 == 7 ? 1 : 0;
  }
  EXPECT_GE(exact.total("fault"), faults);
  EXPECT_LE(exact.total("fault"), 1.2 * faults);  // Loads on mispredicted paths walk too.

  config.part<SampleConfig>().counters.insert(config.part<SampleConfig>().counters.begin(),
                                              {evu("a", VP_EVU_LOAD), evu("b", VP_EVU_INTEGER)});
  config.part<SampleConfig>().multiplex_cycles = 100;
  const GuestRun multiplexed_run(config);
  const Samples multiplexed(multiplexed_run);
  EXPECT_EQ(multiplexed_run.result.cycles, exact_run.result.cycles);
  EXPECT_NE(multiplexed.total("read"), exact.total("read"));
  for (const char* name : {"walk", "read", "4k", "fault"}) {
    EXPECT_NEAR(multiplexed.total(name), exact.total(name), 0.15 * exact.total(name)) << name;
  }
}

}  // namespace
}  // namespace vp::test
