#include <numeric>
#include <random>

#include "platform/instruments/series/binned_series.h"
#include "platform/soc/latency_histogram.h"
#include "tests/platform/report/page/with_results.h"

namespace vp {
namespace {

using nlohmann::json;

TEST(BinnedSeriesTest, EachBinIsTheMeanAndTheExtremesOfItsCycles) {
  std::mt19937 random(1);
  for (const std::size_t length : {1, 512, 513, 1024, 1025, 70'001}) {
    BinnedSeries series;
    std::vector<double> by_cycle;
    while (by_cycle.size() < length) {
      const Cycle from = by_cycle.size();
      by_cycle.resize(std::min<std::size_t>(length, from + 1 + random() % 300), static_cast<int>(random() % 99) - 50);
      series.add(from, by_cycle.size(), by_cycle.back());
    }
    ASSERT_LE(series.bins().size(), BinnedSeries::kMostBins);
    ASSERT_TRUE(series.width() == 1 || series.bins().size() > BinnedSeries::kMostBins / 2);
    ASSERT_EQ(series.bins().size(), (length + series.width() - 1) / series.width());
    auto first = by_cycle.begin();
    for (const BinnedSeries::Bin& bin : series.bins()) {
      const auto last = first + std::min<std::ptrdiff_t>(series.width(), by_cycle.end() - first);
      ASSERT_EQ(bin.mean(), std::accumulate(first, last, 0.0) / (last - first));
      ASSERT_EQ(bin.low, *std::min_element(first, last));
      ASSERT_EQ(bin.high, *std::max_element(first, last));
      first = last;
    }
  }
}

TEST(LatencyHistogramTest, WidensOnlyForALatencyThatDoesNotFit) {
  LatencyHistogram histogram;
  EXPECT_TRUE(histogram.counts().empty());
  for (const Cycle latency : {3, 4, 7, 2047}) histogram.add(latency);
  EXPECT_EQ(histogram.width(), 1);
  histogram.add(4096);
  EXPECT_EQ(histogram.width(), 4);
  std::vector<std::uint64_t> expected(1025);
  expected[0] = expected[511] = expected[1024] = 1;
  expected[1] = 2;
  EXPECT_THAT(histogram.counts(), testing::ElementsAreArray(expected));
}

class RecordedSeries : public WithResults {};

TEST_F(RecordedSeries, AddsUpToTheResultsAlsoAfterItsBinsHaveMerged) {
  write("study.toml", kSmallStudy);
  write("two_writes.fdl", kTwoWrites);
  vp({"--scenario", "study.toml", "--fidelity", "fast", "--run", "regulated", "--set",
      "runs.regulated.disparity.levels=8", "--set", "runs.regulated.disparity.width=48", "--set",
      "runs.regulated.disparity.height=24", "--out", "o"});
  const json run = read_json("o/results.json").at("runs").at("regulated");
  const json series = read_json("o/regulated/series.json");
  const double cycles = run["cycles"];
  const double width = series["bin_cycles"];
  ASSERT_GT(width, series["window_cycles"]);
  const auto in_cycles = [&](const json& percentages) {
    EXPECT_EQ(percentages.size(), std::ceil(cycles / width));
    double sum = 0;
    double begin = 0;
    for (const double percent : percentages)
      sum += percent / 100 * std::min(width, cycles - std::exchange(begin, begin + width));
    return sum;
  };

  for (const unsigned index : {0, 1}) {
    const json& core = run["cores"][index];
    const json& recorded = series["cores"][index];
    const double at_peak =
        (double{core["llc_reads"]} + 0.612 * double{core["mem_reads"]} + 0.44 * double{core["mem_writes"]}) / 0.0344;
    EXPECT_NEAR(in_cycles(recorded["bandwidth_percent"]["mean"]), at_peak, 1e-4 * at_peak);
    EXPECT_NEAR(in_cycles(recorded["halted_percent"]), core["halted_cycles"], 1e-4 * double{core["halted_cycles"]});

    const std::vector<double> reads = recorded["read_latency"]["reads"];
    double latencies = 0;
    for (std::size_t latency = 0; latency < reads.size(); ++latency) latencies += latency * reads[latency];
    EXPECT_DOUBLE_EQ(latencies / std::accumulate(reads.begin(), reads.end(), 0.0),
                     core["measured"]["mean_read_latency"]);
    EXPECT_EQ(reads.size() - 1, core["measured"]["worst_read_latency"]);
  }
  EXPECT_GT(run["cores"][1]["halted_cycles"], cycles / 4);
  EXPECT_GT(series["measured_from"], 0);
  EXPECT_LE(double{series["measured_from"]} + double{run["measured_cycles"]}, cycles);
}

}  // namespace
}  // namespace vp
