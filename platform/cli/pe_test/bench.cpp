#include "platform/cli/pe_test/bench.h"

#include <fmt/core.h>

#include <algorithm>

namespace vp::pe_test {

Bench::Bench(const SocConfig& config, const StandInConfig& stand_ins, const TestCase& test)
    : SocBuilder(config, {.on_console = [this](char character) { console += character; },
                          .on_unmapped =
                              [this](const UnmappedAccess& access) {
                                if (!unmapped) unmapped = access;
                                clock.stop();
                              }}),
      evus("evus", clock),
      player("player", *this, evus, test.bursts) {
  memory.llc.memory().bind(memory.dram.bus());
  std::vector<std::string> evu_ranges;
  for (unsigned index = 0; index < VP_NUM_CORES; ++index) {
    evu_ranges.push_back(fmt::format("evu{}", index));
    StubCore& core = cores.emplace_back(
        fmt::format("core{}", index).c_str(), clock, index, stand_ins.idle[index] ? kNever : test.ready_from[index],
        stand_ins.reaction_cycles, [this](const Decision& taken) { decisions.push_back(taken); });
    add_core(index, core.bus.socket, core.snoops.socket());
    apmu.interrupts.bind(core.interrupts);
  }
  map(evu_ranges, evus.bus());
  clock.elaborate();
}

bool Bench::has_unread_command(Cycle cycle) const {
  return std::ranges::any_of(cores, [cycle](const StubCore& core) { return core.unread_since() <= cycle; });
}

}  // namespace vp::pe_test
