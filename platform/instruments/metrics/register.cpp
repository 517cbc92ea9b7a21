// The VP_METRICs of the cores' programs, which join those of the firmware.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "platform/guest/symbols.h"
#include "platform/instruments/pe_log/firmware_result.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

struct CoreMetric {
  std::string name;
  unsigned core = 0;
  std::string symbol;
  std::size_t words = 0;
};
using CoreMetrics = std::vector<CoreMetric>;

/// Of namesakes, the firmware's keeps its name, or else the victim's, so that co-runners rename neither.
void find_metrics(RunPlan& plan, PreparedRun& run) {
  std::vector<unsigned> cores = {plan.config.victim()};
  for (unsigned core = 0; core < plan.config.soc.cores; ++core) cores.push_back(core);
  std::map<std::string, std::size_t> taken;
  if (plan.firmware) taken = metric_sizes(*plan.firmware);
  std::set<std::size_t> seen;
  for (const unsigned core : cores) {
    if (!plan.starts[core] || !seen.insert(plan.programs[core]).second) continue;
    const Image& program = plan.images[plan.programs[core]];
    for (auto [name, words] : metric_sizes(program)) {
      std::string unique = name;
      while (!taken.try_emplace(unique, words).second) unique.insert(0, fmt::format("core{}_", core));
      for (const std::string& word : metric_words(unique, words)) run.figures.push_back("metrics." + word);
      plan.part<CoreMetrics>().push_back({unique, core, symbols::kMetric + name, words});
    }
  }
}

class MetricReader final : public Instrument {
 public:
  explicit MetricReader(Simulation& run) : run_(run) {}

  // By now the stores that were committed have been performed.
  void finish(RunResult& result) override {
    for (const CoreMetric& metric : run_.plan.part<CoreMetrics>()) {
      if (const auto words = run_.variable(metric.core, metric.symbol, metric.words))
        result.stats.set("metrics." + metric.name, metric_json(*words));
    }
  }

 private:
  Simulation& run_;
};

}  // namespace

void register_metrics(Registry& registry) {
  registry.instruments.push_back({.prepare = find_metrics, .attach = attach<MetricReader>});
}

}  // namespace vp
