#include "tests/firmware/regulated_cores.h"

#include <bit>
#include <utility>

#include "firmware/sdk/include/vp/halt.h"
#include "platform/instruments/regulation/parameters.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "platform/instruments/regulation/regulator_log.h"
#include "platform/instruments/regulation/tokens.h"
#include "platform/sim/firmware.h"

namespace vp::test {

RunConfig regulated_by(const std::string& firmware) {
  RunConfig config;
  config.pe_firmware = firmware;
  config.soc.apmu.errata = errata_under_test();
  for (CoreConfig& core : config.cores) core.program = "mm_rw";
  config.part<RegulatorConfig>().shares.fill(25);
  return config;
}

std::int64_t RegulatedCores::Core::spent(Cycle from, Cycle to) const {
  std::int64_t tokens = 0;
  for (const Read& read : reads) tokens += read.cycle >= from && read.cycle < to ? read.tokens : 0;
  return tokens;
}

RegulatedCores::RegulatedCores(const RunConfig& config, unsigned seed, Cycle longest_delay)
    : ApmuBench(config.soc.apmu),
      weights_(weights_of(config.part<RegulatorConfig>())),
      random_(seed),
      longest_delay_(longest_delay) {
  static Compiler compiler;
  Image firmware = build_firmware(compiler, config);
  set_regulator_parameters(firmware, config);
  for (const Image::Segment& segment : firmware.segments) bus.poke(segment.address, segment.bytes);
  ring_ = firmware.symbols.at("vp_regulator_log").address;
  poke32(VP_APMU_STATUS, 0);
  // As the stub, which takes a while to get there.
  run_to(800);
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) poke32(counter(VP_HALT_CHANNEL0 + core), VP_HALT_ACKNOWLEDGED);
}

void RegulatedCores::run_for(Cycle cycles) {
  for (const Cycle end = now() + cycles; now() < end; clock.run(kStep)) {
    for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
      obey(core);
      request(core);
    }
    drain();
    commits.clear();
  }
}

std::uint32_t RegulatedCores::logged_reads(std::size_t poll, unsigned core) const {
  return requests_between(poll != 0 ? polls.at(poll - 1).cores[core] : VpCorePoll{},
                          polls.at(poll).cores[core])[VP_LLC_READS];
}

void RegulatedCores::obey(unsigned index) {
  Core& core = cores[index];
  const Address channel = counter(VP_HALT_CHANNEL0 + index);
  const std::uint32_t command = bus.peek32(channel) & VP_RESUME_COMMAND;
  if (!core.answer_at && (command & VP_COUNTER_OVERFLOW) != 0) {
    core.answer_at = now() + random_() % (longest_delay_ + 1);
    core.command = command;
  }
  if (!core.answer_at || now() + kStep <= *core.answer_at) return;
  core.answer_at.reset();
  poke32(channel, VP_HALT_ACKNOWLEDGED);
  const bool halt = command == VP_HALT_COMMAND;
  if (command != core.command || halt == core.halted_since.has_value()) ++core.broken_handshakes;
  if (halt) {
    ++core.halts;
    core.halted_since = now();
  } else if (const auto since = std::exchange(core.halted_since, std::nullopt)) {
    core.longest_halt = std::max(core.longest_halt, now() - *since);
  }
}

void RegulatedCores::request(unsigned index) {
  Core& core = cores[index];
  if (one_in(200)) core.in_burst = !core.in_burst;
  const bool wants = core.demand == Demand::kGreedy || (core.demand == Demand::kBursts && core.in_burst && !one_in(4));
  if (core.halted_since || !wants) return;
  Read& read = core.reads.emplace_back(Read{.cycle = now()});
  for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) {
    if (cost != VP_LLC_READS && core.demand != Demand::kGreedy && one_in(2)) continue;
    read.tokens += weights_[cost];
    // The cores share the memory's port, so each has its own cycles.
    const bool memory = cost >= VP_MEM_READS;
    EventPacket packet{};
    packet.id = cost % 2 == 0 ? VP_SPU_READ_REQUEST : VP_SPU_WRITE_REQUEST;
    packet.source = memory ? index : 0;
    packets.put(now() + 2 + 2 * index + cost % 2, memory ? VP_PORT_MEMORY_SPU : VP_PORT_CORE_SPU0 + index, packet);
  }
}

void RegulatedCores::drain() {
  while (polls.size() != bus.peek32(ring_)) {
    Address address =
        ring_ + offsetof(VpRegulatorLog, records) + polls.size() % VP_REGULATOR_LOG_RECORDS * sizeof(VpPoll);
    std::array<std::uint32_t, sizeof(VpPoll) / 4> words{};
    for (std::uint32_t& word : words) word = bus.peek32(std::exchange(address, address + 4));
    polls.push_back(std::bit_cast<VpPoll>(words));
  }
}

}  // namespace vp::test
