#include "tests/models/monitor/apmu_bench.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

namespace vp::test {

Fidelity fidelity_under_test() {
  if (errata_under_test()) return Fidelity::kFast;
  const char* name = std::getenv("VP_TEST_FIDELITY");
  return name != nullptr && std::string_view(name) == "fast" ? Fidelity::kFast : Fidelity::kRtl;
}

void PacketSource::put(Cycle cycle, unsigned port, const EventPacket& packet) {
  check(cycle > clock().elapsed(), "too late for this packet");
  script_.emplace(cycle - 1, std::pair(port, packet));
  wake(clock().elapsed());
}

Cycle PacketSource::tick(Cycle now) {
  for (; !script_.empty() && script_.begin()->first == now; script_.erase(script_.begin())) {
    const auto& [port, packet] = script_.begin()->second;
    apmu_.port(port).deliver(packet, now + 1);
  }
  return script_.empty() ? kNever : script_.begin()->first;
}

Cycle OutsideMemory::tick(Cycle /*now*/) {
  for (const Channel channel : kChannels) {
    if (port.request(channel) == nullptr || !port.can_respond(channel)) continue;
    Payload& payload = port.accept(channel);
    check(axi(payload).id == 0, "the PE uses AXI ID 0");
    Address address = payload.get_address();
    accesses.push_back({channel, address, payload.get_data_length()});
    if (address >= kFaulty) payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    for (std::uint8_t& byte : data_of(payload)) {
      if (channel == kWrite) bytes[address] = byte;
      byte = bytes[address++];
    }
    port.respond(payload);
  }
  return kNever;
}

ApmuBench::ApmuBench(const ApmuConfig& config, const ClockConfig& clock_config, Fidelity fidelity)
    : clock("clock", clock_config), apmu("apmu", clock, with_fidelity(config, fidelity)) {
  bus.port.socket.bind(apmu.bus());
  apmu.manager().bind(outside.port.socket);
  apmu.interrupts.bind(interrupts);
  apmu.add_observer(*this);
  clock.elaborate();
}

void ApmuBench::run_to(Cycle cycle) {
  check(cycle >= now(), "that cycle is over");
  clock.run(cycle - now());
}

std::uint32_t ApmuBench::peek_in(Cycle cycle, Address address) {
  run_to(cycle);
  return bus.peek32(address);
}

const Transfer& ApmuBench::write_in(Cycle cycle, Address address, std::uint32_t value) {
  Transfer write = write_of(address, 4, value);
  write.not_before = cycle - 2;  // A cycle on the link, and one in the APMU's input register.
  check(write.not_before >= now(), "too late for this write");
  return bus.post(write);
}

void ApmuBench::configure(unsigned index, std::uint32_t event_sel, std::uint32_t event_info) {
  bus.write32(counter(index, VP_COUNTER_EVENT_SEL), event_sel);
  bus.write32(counter(index, VP_COUNTER_EVENT_INFO), event_info);
}

void ApmuBench::poke32(Address address, std::uint32_t value) { bus.poke(address, write_of(address, 4, value).data); }

void ApmuBench::load(const rv32::Code& code, Address address) {
  for (const std::uint32_t word : code.words) poke32(std::exchange(address, address + 4), word);
}

void ApmuBench::start(const rv32::Code& code) {
  load(code);
  poke32(VP_APMU_STATUS, 0);
}

std::uint32_t ApmuBench::x(unsigned index) const {
  const auto last =
      std::find_if(commits.rbegin(), commits.rend(), [&](auto& entry) { return entry.second.rd == index; });
  if (last == commits.rend()) throw std::runtime_error("the PE never wrote this register");
  return last->second.rd_value;
}

std::vector<Cycle> ApmuBench::commits_of(unsigned word) const {
  std::vector<Cycle> cycles;
  for (const auto& [cycle, commit] : commits) {
    if (commit.pc == VP_ISPM_BASE + 4 * word) cycles.push_back(cycle);
  }
  return cycles;
}

}  // namespace vp::test
