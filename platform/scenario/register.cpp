// The keys of the cores, the firmware, the hardware and the simulator.

#include <fmt/core.h>

#include "platform/scenario/board_key.h"
#include "platform/scenario/core_count.h"
#include "platform/scenario/fidelity.h"
#include "platform/sim/registry.h"

namespace vp {
namespace {

std::vector<Key> core_keys(unsigned core) {
  const std::string group = fmt::format("core{}.", core);
  const auto field = [core](auto member) {
    return [core, member](RunConfig& c) { return &(c.cores.at(core).*member); };
  };
  return {
      {group + "program", of_type(Type::kProgram), field(&CoreConfig::program), "What the core runs"},
      {group + "ways", of_type(Type::kWays), field(&CoreConfig::ways), "The LLC ways in which the core may allocate"},
      {group + "accesses", kAnyWord, field(&CoreConfig::accesses),
       "Not 0: a stressor measures this many accesses after its warm-up, then ends the run; `paging` and `copy` make "
       "this many"},
      {group + "sources", of_type(Type::kPaths), field(&CoreConfig::sources), "More sources of its program, or globs"},
      {group + "includes", of_type(Type::kPaths), field(&CoreConfig::includes), "Folders of its headers"},
      {group + "flags", of_type(Type::kTexts), field(&CoreConfig::flags),
       "More flags for its compiler, or for a built-in program's"},
      {group + "isa", one_of(kGuestIsas), field(&CoreConfig::isa),
       "What it is compiled for. `auto` is `rv64gc`, but `rv64imac` for a built-in program without floats, or if the "
       "flags rule out the FPU"},
      {group + "args", of_type(Type::kTexts), field(&CoreConfig::args), "Its arguments"},
      {group + "commands", of_type(Type::kCommands), field(&CoreConfig::commands),
       "Under Linux: shell commands that run on it in turn, before its program"},
      {group + "files", of_type(Type::kPaths), field(&CoreConfig::files), "Files that it can read"},
      {group + "heap_bytes", integers(0, 416 << 20), field(&CoreConfig::heap_bytes),
       "The size of its heap; 0 for what it leaves free of 64 MiB"},
      {group + "repeat", kBoolean, field(&CoreConfig::repeat), "`true`: a co-runner starts again whenever it ends"},
      {group + "evu", kBoolean, [core](RunConfig& c) { return &c.soc.needs_evu.at(core); },
       "`true`: with more than four cores, its EVU must get an event port. The victim's does, and any that is sampled"},
      {group + "begin", of_type(Type::kSymbol), field(&CoreConfig::begin_symbol),
       "The measured region begins at this function or label"},
      {group + "end", of_type(Type::kSymbol), field(&CoreConfig::end_symbol),
       "It ends at this one; by default, when that function returns"},
      {group + "exit", of_type(Type::kSymbol), field(&CoreConfig::exit_symbol),
       "The run ends at this function or label"},
  };
}

std::vector<Key> firmware_keys() {
  std::vector<Key> keys = {
      {"pe.firmware", of_type(Type::kFirmware), [](RunConfig& c) { return &c.pe_firmware; }, "What the APMU's PE runs"},
      {"pe.sources", of_type(Type::kPaths), [](RunConfig& c) { return &c.pe_sources; },
       "More sources of that firmware"},
      {"pe.components", of_type(Type::kComponents), [](RunConfig& c) { return &c.pe_components; },
       "Components to link with it"},
      {"pe.flags", of_type(Type::kTexts), [](RunConfig& c) { return &c.pe_flags; }, "More flags for its compiler"},
      {"pe.data", of_type(Type::kRawImage), [](RunConfig& c) { return &c.pe_data; },
       "The data of firmware that is a raw `.bin` image"},
      {"pe.data_offset", integers(0, VP_DSPM_MAX_SIZE - 1), [](RunConfig& c) { return &c.pe_data_offset; },
       "Where they go, from the DSPM's base"},
  };
  for (Key& key : keys) key.only_for_firmware = true;
  return keys;
}

std::vector<Key> hardware_keys() {
  return {
      board_key(),
      {std::string(kCoresKey), integers(1, VP_MAX_CORES), [](RunConfig& c) { return &c.soc.cores; },
       "How many cores there are"},
      {"soc.clock_mhz", integers(1, 4000), [](RunConfig& c) { return &c.soc.clock.megahertz; },
       "For the guests' clocks, and the cycles that DDR4's timings take"},
      {"boot.mode", one_of(kBootModes), [](RunConfig& c) { return &c.boot_mode; },
       "`rom`: only hart 0 is started, and the others wait in the board's boot ROM. `linux`: the programs are "
       "processes"},
      {"ccu.reads", integers(1, 8), [](RunConfig& c) { return &c.soc.ccu.reads; },
       "How many requests the coherence unit overlaps"},
      {"ccu.writes", integers(0, 4), [](RunConfig& c) { return &c.soc.ccu.writes; },
       "Not 0: it passes on only this many writes at once, write-backs included"},
      {"ccu.snoop_cycles", integers(3, 1000), [](RunConfig& c) { return &c.soc.ccu.snoop_cycles; },
       "From the coherence unit's grant until it issues the request"},
      {"ccu.wide_snoop_cycles", integers(0, 1000), [](RunConfig& c) { return &c.soc.ccu.wide_snoop_cycles; },
       "What more than four cores add to that"},
      {"ccu.response_cycles", integers(1, 1000), [](RunConfig& c) { return &c.soc.ccu.response_cycles; },
       "From a response's arrival until the core sees it"},
      {"ccu.release_cycles", integers(1, 1000), [](RunConfig& c) { return &c.soc.ccu.release_cycles; },
       "From the last beat's arrival until the next grant"},
      {"crossbar.request_cycles", integers(2, 1000), [](RunConfig& c) { return &c.soc.crossbar.request_cycles; },
       "From a manager's request until the subordinate sees it"},
      {"crossbar.response_cycles", integers(2, 1000), [](RunConfig& c) { return &c.soc.crossbar.response_cycles; },
       "The same for the way back"},
      {"llc.ways", powers_of_two(2, kMaxWays), [](RunConfig& c) { return &c.soc.llc.ways; }, "Ways of the LLC"},
      {"llc.sets", powers_of_two(2, 65536), [](RunConfig& c) { return &c.soc.llc.sets; },
       "Sets of the LLC; a line has 64 bytes"},
      {"llc.lookup_cycles", integers(1, 100), [](RunConfig& c) { return &c.soc.llc.lookup_cycles; },
       "How long a request occupies the hit/miss unit"},
      {"dram.read_cycles", integers(2, 10000), [](RunConfig& c) { return &c.soc.dram.read_cycles; },
       "From a read request until its first beat"},
      {"dram.write_cycles", integers(2, 10000), [](RunConfig& c) { return &c.soc.dram.write_cycles; },
       "From a write's last beat until its response"},
      {"fault.core_spu_drop_every", kAnyWord, [](RunConfig& c) { return &c.soc.fault.core_spu_drop_every; },
       "Not 0: each core's SPU loses one packet in this many"},
      {"fault.memory_spu_drop_every", kAnyWord, [](RunConfig& c) { return &c.soc.fault.memory_spu_drop_every; },
       "The same for the SPU in front of DRAM"},
  };
}

std::vector<Key> simulator_keys() {
  return {
      {"max_cycles", kAnyCycles, [](RunConfig& c) { return &c.max_cycles; },
       "A run stops at this cycle; 0 for no limit"},
      {"idle_cycles", integers(1, INT64_MAX), [](RunConfig& c) { return &c.idle_cycles; },
       "A run has hung when no hart commits for this long and none waits for its timer, or the victim stays halted"},
      {"sim.batch", integers(1, 1'000'000), [](RunConfig& c) { return &c.soc.clock.batch; },
       "Cycles between returns to the SystemC kernel"},
      {"sim.sleep", kBoolean, [](RunConfig& c) { return &c.soc.clock.sleep; },
       "`false` evaluates every block in every cycle"},
      {"sim.replay", kBoolean, [](RunConfig& c) { return &c.soc.replay.enabled; },
       "`false` steps every cycle of the cores and the PE on `fast`, and replays none"},
      {"sim.check_replay", kBoolean, [](RunConfig& c) { return &c.soc.replay.checked; },
       "`true` both replays and steps each cycle of a `fast` core, and ends the run if they differ"},
      {"sim.shuffle_seed", kAnyWord, [](RunConfig& c) { return &c.soc.clock.shuffle_seed; },
       "Not 0: blocks tick in a random order, and `fast` cores run ahead and roll back at random"},
  };
}

std::vector<Key> apmu_keys() {
  return {
      {"apmu.ispm_bytes", powers_of_two(256, VP_ISPM_MAX_SIZE), [](RunConfig& c) { return &c.soc.apmu.ispm_bytes; },
       "The PE's instruction scratchpad"},
      {"apmu.dspm_bytes", powers_of_two(1024, VP_DSPM_MAX_SIZE), [](RunConfig& c) { return &c.soc.apmu.dspm_bytes; },
       "The PE's data scratchpad"},
      {"apmu.crossing_cycles", integers(0, 14), [](RunConfig& c) { return &c.soc.apmu.crossing_cycles; },
       "Latency of a clock crossing on the way to the APMU"},
      {"apmu.clock_percent", integers(10, 800), [](RunConfig& c) { return &c.soc.apmu.clock_percent; },
       "The APMU's clock, in percent of the SoC's"},
      {"apmu.fifo_depth", powers_of_two(2, ApmuConfig::kMaxFifoDepth),
       [](RunConfig& c) { return &c.soc.apmu.fifo_depth; }, "Packets in each port's FIFO, if the clocks differ"},
      {"apmu.evu_privilege", kBoolean, [](RunConfig& c) { return &c.soc.apmu.evu_privilege; },
       "`true`: an EVU's source ID is its core's privilege mode"},
      {"apmu.errata", kBoolean, [](RunConfig& c) { return &c.soc.apmu.errata; },
       "`true`: the APMU and the PLIC have the board's bugs"},
  };
}

}  // namespace

void register_scenario(Registry& registry) {
  for (unsigned core = 0; core < VP_MAX_CORES; ++core) registry.add_keys(core_keys(core));
  for (const auto keys : {firmware_keys, apmu_keys, hardware_keys, fidelity_keys, simulator_keys})
    registry.add_keys(keys());
}

}  // namespace vp
