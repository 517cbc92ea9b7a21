#include "models/monitor/apmu.h"

#include <Vvp_apmu.h>
#include <Vvp_apmu__Dpi.h>

#include <bit>
#include <cstring>
#include <limits>
#include <utility>
#include <vector>

#include "models/bus/verilated_design.h"
#include "models/bus/word_port.h"

namespace vp {
namespace {

constexpr std::uint32_t kMinIspmBytes = 256;
constexpr std::uint32_t kMinDspmBytes = 1024;

bool is_size(std::uint32_t bytes, std::uint32_t least, std::uint32_t most) {
  return std::has_single_bit(bytes) && bytes >= least && bytes <= most;
}

template <std::size_t... Index>
std::array<Input<EventPacket>, sizeof...(Index)> make_ports(Block& owner, std::index_sequence<Index...> /*unused*/) {
  return {(static_cast<void>(Index), Input<EventPacket>(owner))...};
}

/// The layout of vp_apmu_pkg::commit_t.
PeCommit unpack_commit(const VlWide<6>& words, bool trapped) {
  const std::uint32_t flags = words[5];
  PeCommit commit{.pc = words[0],
                  .instruction = words[1],
                  .compressed = (flags >> 12 & 1) != 0,
                  .privilege = static_cast<std::uint8_t>(flags >> 10 & 3),
                  .rd = static_cast<std::uint8_t>(flags & 0x1F),
                  .memory_address = words[2],
                  .store_data = words[3]};
  if (commit.rd != 0) commit.rd_value = words[4];
  if (trapped) commit.trap = PeTrap{.pc = commit.pc, .cause = flags >> 5 & 0x1F, .tval = words[4]};
  return commit;
}

}  // namespace

struct Apmu::Parts {
  explicit Parts(Block& owner)
      : owner(owner),
        ports(make_ports(owner, std::make_index_sequence<VP_NUM_PORTS>())),
        bus("bus", owner, [this](const WordAccess& access) { return debug(access); }),
        manager("manager", owner) {}

  void drive_packets(Cycle now);
  void drive_bus();
  void drive_manager();
  /// Clocks the RTL once, for all the cycles from `evaluated` to `end` - 1.
  void advance_to(Cycle end);
  void serve_bus();
  void serve_manager();
  void record_commit(Cycle now);
  Cycle next_due() const;
  void enter_backdoor() const {
    svSetScope(const_cast<VerilatedScope*>(rtl.context().scopeFind("TOP.vp_apmu.u_backdoor")));
  }
  std::optional<std::uint32_t> debug(const WordAccess& access);

  Block& owner;
  std::array<Input<EventPacket>, VP_NUM_PORTS> ports;
  WordPort bus;
  ManagerPort manager;
  PayloadPool pool;
  std::vector<PeObserver*> observers;

  /// How many cycles the RTL has been through.
  Cycle evaluated = 0;
  bool serving_word = false;
  bool awaiting_response = false;
  InterruptLines lines = 0;
  PeStatus totals;
  VerilatedDesign<Vvp_apmu> rtl;
};

void Apmu::Parts::drive_packets(Cycle now) {
  for (unsigned index = 0; index < ports.size(); ++index) {
    const std::optional<EventPacket> packet = ports[index].take(now);
    rtl->packets_i[index] = packet ? packet->pack() : 0;
  }
}

void Apmu::Parts::drive_bus() {
  const WordAccess* access = bus.poll();
  const bool starts = access != nullptr && !serving_word;
  rtl->bus_req_i = static_cast<CData>(starts);
  if (!starts) return;
  serving_word = true;
  rtl->bus_write_i = static_cast<CData>(access->write);
  rtl->bus_addr_i = access->address;
  rtl->bus_strobe_i = access->strobe;
  rtl->bus_wdata_i = access->data;
}

void Apmu::Parts::drive_manager() {
  const Channel channel = rtl->manager_write_o != 0 ? kWrite : kRead;
  const Payload* response = awaiting_response ? manager.response(channel) : nullptr;
  rtl->manager_done_i = static_cast<CData>(response != nullptr);
  if (response == nullptr) return;
  std::uint32_t data = 0;
  std::memcpy(&data, response->get_data_ptr(), response->get_data_length());
  rtl->manager_rdata_i = data << 8 * std::countr_zero(rtl->manager_strobe_o);
  rtl->manager_error_i = static_cast<CData>(response->is_response_error());
  manager.finish(channel);
  awaiting_response = false;
}

void Apmu::Parts::advance_to(Cycle end) {
  rtl->cycles_i = end - std::exchange(evaluated, end);
  rtl.clock_edge();
}

void Apmu::Parts::serve_bus() {
  if (rtl->bus_done_o == 0) return;
  serving_word = false;
  bus.complete(rtl->bus_rdata_o);
}

void Apmu::Parts::serve_manager() {
  if (rtl->manager_req_o == 0 || awaiting_response) return;
  const Channel channel = rtl->manager_write_o != 0 ? kWrite : kRead;
  if (!manager.can_send(channel)) return;
  // Ibex enables adjacent bytes only.
  const unsigned lane = std::countr_zero(rtl->manager_strobe_o);
  const unsigned bytes = std::popcount(rtl->manager_strobe_o);
  const std::uint32_t data = rtl->manager_wdata_o >> 8 * lane;
  Payload& payload = pool.make(channel, rtl->manager_addr_o + lane, bytes);
  std::memcpy(payload.get_data_ptr(), &data, bytes);
  awaiting_response = true;
  manager.send(payload);
}

void Apmu::Parts::record_commit(Cycle now) {
  const bool trapped = rtl->pe_trapped_o != 0;
  totals.instructions += rtl->pe_retired_o;
  if (!trapped && (observers.empty() || rtl->pe_retired_o == 0)) return;
  const PeCommit commit = unpack_commit(rtl->pe_commit_o, trapped);
  if (commit.trap && totals.traps++ == 0) totals.first_trap = *commit.trap;
  for (PeObserver* observer : observers) observer->on_commit(commit, now);
}

Cycle Apmu::Parts::next_due() const {
  const Cycle idle_cycles = rtl->idle_cycles_o;
  if (idle_cycles == 0) return evaluated;
  return idle_cycles > kNever - evaluated ? kNever : evaluated + idle_cycles - 1;
}

std::optional<std::uint32_t> Apmu::Parts::debug(const WordAccess& access) {
  if (access.address > std::numeric_limits<std::uint32_t>::max()) return std::nullopt;
  // The RTL sleeps only after a cycle with no request and no response, but that cycle may have had packets.
  if (const Cycle elapsed = owner.clock().elapsed(); evaluated < elapsed) {
    for (unsigned index = 0; index < ports.size(); ++index) rtl->packets_i[index] = 0;
    advance_to(elapsed);
  }

  enter_backdoor();
  std::uint32_t word = 0;
  if (vp_apmu_peek(access.address, &word) == 0) return std::nullopt;
  if (!access.write) return word;
  if (vp_apmu_poke(access.address, access.merged(word)) == 0) return std::nullopt;
  rtl->eval();
  owner.wake(owner.clock().now() + 1);
  return word;
}

Apmu::Apmu(const sc_core::sc_module_name& name, Clock& clock, const ApmuConfig& config)
    : Block(name, clock), parts_(std::make_unique<Parts>(*this)) {
  check(is_size(config.ispm_bytes, kMinIspmBytes, VP_ISPM_MAX_SIZE), "the ISPM cannot have this size");
  check(is_size(config.dspm_bytes, kMinDspmBytes, VP_DSPM_MAX_SIZE), "the DSPM cannot have this size");
  parts_->rtl->ispm_bytes_i = config.ispm_bytes;
  parts_->rtl->dspm_bytes_i = config.dspm_bytes;
  parts_->rtl.reset();
}

Apmu::~Apmu() = default;

Cycle Apmu::tick(Cycle now) {
  Parts& parts = *parts_;
  parts.drive_packets(now);
  parts.drive_bus();
  parts.drive_manager();
  parts.advance_to(now + 1);
  parts.serve_bus();
  parts.serve_manager();
  parts.record_commit(now);
  if (parts.rtl->irq_o != parts.lines) {
    parts.lines = parts.rtl->irq_o;
    interrupts.send(parts.lines, now);
  }
  return parts.next_due();
}

TargetSocket& Apmu::bus() { return parts_->bus.socket(); }

InitiatorSocket& Apmu::manager() { return parts_->manager.socket; }

Input<EventPacket>& Apmu::port(unsigned number) {
  check(number >= 1 && number <= VP_NUM_PORTS, "event ports are numbered from 1 to 15");
  return parts_->ports[number - 1];
}

PeStatus Apmu::pe_status() const {
  const auto& rtl = parts_->rtl;
  PeStatus status = parts_->totals;
  status.held = rtl->pe_held_o != 0;
  status.pc = rtl->pe_pc_o;
  status.wait = static_cast<PeWait>(rtl->pe_wait_o);  // In the order of vp_apmu_pkg::wait_e.
  status.wait_mask = rtl->pe_wait_mask_o;
  return status;
}

std::uint32_t Apmu::take_overwritten_counters() {
  parts_->enter_backdoor();
  return vp_apmu_take_overwritten();
}

void Apmu::add_observer(PeObserver& observer) { parts_->observers.push_back(&observer); }

}  // namespace vp
