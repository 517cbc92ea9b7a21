#pragma once

#include <deque>
#include <string>
#include <vector>

#include "platform/soc/soc_builder.h"
#include "tests/support/bus_driver.h"
#include "tests/support/empty_cache.h"
#include "tests/support/kernel.h"

namespace vp::test {

/// The memory system with a driver in place of each tile, and one more on the crossbar.
struct MemoryBench : FreshKernel, SocBuilder {
  static constexpr unsigned kDeviceSource = 5;

  explicit MemoryBench(const SocConfig& config = {})
      : SocBuilder(config, {.on_unmapped = [this](const UnmappedAccess& access) { unmapped.push_back(access); }}) {
    memory.llc.memory().bind(memory.dram.bus());
    declare(Manager{"device", kDeviceSource});
    add_manager("device", device.port.socket);
    for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
      add_core(core, cores.emplace_back(("core" + std::to_string(core)).c_str(), clock).port.socket,
               caches.emplace_back(("cache" + std::to_string(core)).c_str(), clock).snoops);
    }
  }

  void drain() {
    for (BusDriver& core : cores) core.drain();
    device.drain();
    clock.run(10);  // The last beats, and the coherence unit's release.
  }

  BusDriver device{"device", clock};
  std::deque<BusDriver> cores;
  std::deque<EmptyCache> caches;
  std::vector<UnmappedAccess> unmapped;
};

}  // namespace vp::test
