// Records what the report plots over time, in a bounded number of points.

#include <fmt/format.h>

#include <functional>

#include "common/output_file.h"
#include "platform/instruments/regulation/tokens.h"
#include "platform/instruments/series/binned_series.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

constexpr int kSeriesFormat = 1;
/// The clock stops this often in any case, so the series adds no stop.
constexpr Cycle kWindowCycles = kStopCycles;

template <typename Figure>
std::string bins_json(const BinnedSeries& series, Figure figure) {
  std::vector<double> values;
  values.reserve(series.bins().size());
  for (const BinnedSeries::Bin& bin : series.bins()) values.push_back(std::invoke(figure, bin));
  return fmt::format("[{:.5g}]", fmt::join(values, ","));
}

class SeriesRecorder final : public Instrument {
 public:
  explicit SeriesRecorder(Simulation& run)
      : run_(run), regulator_(regulator_of(run.plan.config)), file_(run.folder / "series.json") {}

  Cycle due() const override { return run_.now() - run_.now() % kWindowCycles + kWindowCycles; }

  // It records one window late, so that the rest of the run can join the last whole window. On its own, a rest of a
  // few cycles would show as a spike.
  void serve() override {
    if (run_.now() < latest_.cycle + kWindowCycles) return;
    record_until(latest_);
    latest_.cycle = run_.now();
    for (unsigned core = 0; core < run_.roi.managers(); ++core) latest_.cores[core] = run_.roi.counts(core);
  }

  void finish(RunResult& result) override {
    Reading last{result.cycles};
    for (unsigned core = 0; core < result.managers(); ++core) last.cores[core] = result.manager(core).whole_run;
    record_until(last);

    std::vector<std::string> cores(result.cores.size());
    for (unsigned core = 0; core < cores.size(); ++core) cores[core] = core_json(tracks_[core], result.cores[core]);
    const std::string dma = result.dma ? R"(,"dma":)" + core_json(tracks_[cores.size()], *result.dma) : "";
    OutputFile file(file_);
    file.write(fmt::format(
        R"({{"format":{},"cycles":{},"measured_from":{},"window_cycles":{},"bin_cycles":{},"cores":[{}]{}}})"
        "\n",
        kSeriesFormat, result.cycles, result.measured_from, kWindowCycles, tracks_.front().bandwidth.width(),
        fmt::join(cores, ","), dma));
    file.close();
  }

 private:
  struct Reading {
    Cycle cycle = 0;
    std::array<CoreTally, VP_MAX_CORES + 1> cores{};
  };
  /// Both in percent.
  struct Tracks {
    BinnedSeries bandwidth{kWindowCycles};
    BinnedSeries halted{kWindowCycles};
  };

  void record_until(const Reading& reading) {
    if (reading.cycle <= recorded_.cycle) return;
    const double percent_per_cycle = 100 / static_cast<double>(reading.cycle - recorded_.cycle);
    for (unsigned core = 0; core < run_.roi.managers(); ++core) {
      const CoreTally& from = recorded_.cores[core];
      const CoreTally& to = reading.cores[core];
      const bool is_dma = core == run_.soc.cores();
      const double tokens = tokens_spent(regulator_, to, is_dma) - tokens_spent(regulator_, from, is_dma);
      const auto halted = static_cast<double>(to.halted_cycles - from.halted_cycles);
      Tracks& tracks = tracks_[core];
      tracks.bandwidth.add(recorded_.cycle, reading.cycle, percent_per_cycle * tokens / peak_token_rate(regulator_));
      tracks.halted.add(recorded_.cycle, reading.cycle, percent_per_cycle * halted);
    }
    recorded_ = reading;
  }

  static std::string core_json(const Tracks& tracks, const CoreResult& core) {
    using Bin = BinnedSeries::Bin;
    return fmt::format(
        "\n"
        R"({{"bandwidth_percent":{{"mean":{},"low":{},"high":{}}},"halted_percent":{},)"
        R"("read_latency":{{"bin_cycles":{},"reads":[{}]}}}})",
        bins_json(tracks.bandwidth, &Bin::mean), bins_json(tracks.bandwidth, &Bin::low),
        bins_json(tracks.bandwidth, &Bin::high), bins_json(tracks.halted, &Bin::mean), core.read_latencies.bin_cycles,
        fmt::join(core.read_latencies.reads, ","));
  }

  const Simulation& run_;
  const RegulatorConfig& regulator_;
  std::filesystem::path file_;
  Reading recorded_;
  Reading latest_;
  std::array<Tracks, VP_MAX_CORES + 1> tracks_;
};

}  // namespace

void register_series(Registry& registry) {
  registry.instruments.push_back({.files = {"series.json"}, .attach = attach<SeriesRecorder>});
}

}  // namespace vp
