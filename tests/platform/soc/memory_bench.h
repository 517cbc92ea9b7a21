#pragma once

#include <deque>
#include <string>
#include <vector>

#include "platform/soc/memory_system.h"
#include "tests/support/bus_driver.h"
#include "tests/support/empty_cache.h"
#include "tests/support/kernel.h"

namespace vp::test {

/// The memory system with a driver in place of each tile and of the APMU.
struct MemoryBench {
  explicit MemoryBench(const SocConfig& config = {})
      : clock("clock", config.clock),
        memory(clock, config, [this](const UnmappedAccess& access) { unmapped.push_back(access); }) {
    memory.llc.memory().bind(memory.dram.bus());
    apmu.port.socket.bind(memory.crossbar.apmu());
    for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
      cores.emplace_back(("core" + std::to_string(core)).c_str(), clock).port.socket.bind(memory.ccu.core(core));
      memory.ccu.snoops(core).bind(
          caches.emplace_back(("cache" + std::to_string(core)).c_str(), clock).snoops.socket());
    }
  }

  void drain() {
    for (BusDriver& core : cores) core.drain();
    apmu.drain();
    clock.run(10);  // The last beats, and the coherence unit's release.
  }

  FreshKernel kernel;
  Clock clock;
  MemorySystem memory;
  BusDriver apmu{"apmu", clock};
  std::deque<BusDriver> cores;
  std::deque<EmptyCache> caches;
  std::vector<UnmappedAccess> unmapped;
};

}  // namespace vp::test
