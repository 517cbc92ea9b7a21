#pragma once

#include <vector>

#include "platform/counters/counter_spec.h"
#include "platform/sim/run_config.h"

namespace vp {

/// The keys `sample.*`, and a scenario's counters. A sampled run's plan has their Allotment as a part.
struct SampleConfig {
  Cycle cycles = 0;
  Cycle multiplex_cycles = 0;
  bool optional = false;
  /// Empty for the memory path of the victim's core.
  std::vector<CounterSpec> counters{};
};

inline std::vector<CounterSpec> sampled_counters(const RunConfig& config) {
  const std::vector<CounterSpec>& named = config.part<SampleConfig>().counters;
  return named.empty() ? memory_path_counters(topology_of(config.soc), config.victim()) : named;
}

}  // namespace vp
