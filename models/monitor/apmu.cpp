#include "models/monitor/apmu.h"

#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include "models/bus/word_port.h"
#include "models/monitor/apmu_logic.h"
#include "models/monitor/crossing_fifo.h"
#include "models/monitor/forms.h"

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

}  // namespace

struct Apmu::Parts {
  Parts(Apmu& owner, const ApmuConfig& config)
      : owner(owner),
        ports(make_ports(owner, std::make_index_sequence<VP_NUM_PORTS>())),
        bus("bus", owner, [this](const WordAccess& access) { return debug(access); }),
        manager("manager", owner),
        logic(make_apmu_logic(config)) {
    if (!config.has_own_clock()) return;
    for (PortCounts& port : counts) fifos.emplace_back(config.fifo_depth, config.crossing_cycles, port);
  }

  Cycle tick_on_soc_clock(Cycle now);
  Cycle tick_on_own_clock(Cycle now);
  /// Simulates the APMU's cycle `own_now`, which ends in the SoC's cycle `now`, and those that it slept before it.
  void step(Cycle own_now, Cycle now, ApmuLogic::Inputs& inputs);
  std::optional<ApmuLogic::Response> take_response();
  void send_request(const WordAccess& access);
  void record_commit(const ApmuLogic::Outputs& outputs, Cycle now);
  /// In the APMU's cycles.
  Cycle logic_due() const;
  std::optional<std::uint32_t> debug(const WordAccess& access);

  Apmu& owner;
  std::array<Input<EventPacket>, VP_NUM_PORTS> ports;
  std::array<PortCounts, VP_NUM_PORTS> counts;
  /// Empty on the SoC's clock.
  std::vector<CrossingFifo> fifos;
  WordPort bus;
  ManagerPort manager;
  PayloadPool pool;
  std::vector<PeObserver*> observers;

  /// How many of its cycles the logic has been through.
  Cycle evaluated = 0;
  /// The word that the bus offers in this cycle of the SoC, until it ends.
  const WordAccess* word = nullptr;
  bool serving_word = false;
  /// The PE's access that awaits its response.
  std::optional<WordAccess> request;
  InterruptLines lines = 0;
  PeStatus totals;
  std::unique_ptr<ApmuLogic> logic;
};

Cycle Apmu::Parts::tick_on_soc_clock(Cycle now) {
  ApmuLogic::Inputs inputs;
  for (unsigned index = 0; index < ports.size(); ++index) {
    const std::optional<EventPacket> packet = ports[index].take(now);
    if (!packet || packet->id == 0) continue;
    inputs.packets[index] = packet->pack();
    ++counts[index].arrived;
    ++counts[index].delivered;
  }
  step(now, now, inputs);
  return logic_due();
}

Cycle Apmu::Parts::tick_on_own_clock(Cycle now) {
  const Cycle first = owner.ratio().to_own(now);
  const Cycle end = owner.ratio().to_own(now + 1);
  for (unsigned index = 0; index < ports.size(); ++index) {
    const std::optional<EventPacket> packet = ports[index].take(now);
    if (!packet) continue;
    if (packet->id != 0) ++counts[index].arrived;
    fifos[index].write(*packet, now, first);
  }
  for (Cycle own_now = first; own_now < end; ++own_now) {
    ApmuLogic::Inputs inputs;
    for (unsigned index = 0; index < ports.size(); ++index)
      inputs.packets[index] = fifos[index].read(own_now, now).pack();
    step(own_now, now, inputs);
  }

  // A response wakes us only once, perhaps in a cycle in which none of ours ends.
  Cycle due = request ? end : logic_due();
  for (const CrossingFifo& fifo : fifos) due = std::min(due, fifo.due());
  return owner.ratio().soc_cycle_of(std::max(due, end));
}

void Apmu::Parts::step(Cycle own_now, Cycle now, ApmuLogic::Inputs& inputs) {
  if (word != nullptr && !std::exchange(serving_word, true)) inputs.bus = word;
  inputs.manager = take_response();
  const Cycle cycles = own_now + 1 - std::exchange(evaluated, own_now + 1);
  const ApmuLogic::Outputs outputs = logic->advance(cycles, inputs);
  if (outputs.bus) {
    word = nullptr;
    serving_word = false;
    bus.complete(*outputs.bus);
  }
  if (outputs.manager && !request) send_request(*outputs.manager);
  record_commit(outputs, now);
  lines = outputs.interrupts;
}

std::optional<ApmuLogic::Response> Apmu::Parts::take_response() {
  if (!request) return std::nullopt;
  const Channel channel = request->write ? kWrite : kRead;
  const Payload* payload = manager.response(channel);
  if (payload == nullptr) return std::nullopt;
  std::uint32_t data = 0;
  std::memcpy(&data, payload->get_data_ptr(), payload->get_data_length());
  const ApmuLogic::Response response{data << 8 * std::countr_zero(request->strobe), payload->is_response_error()};
  manager.finish(channel);
  request.reset();
  return response;
}

void Apmu::Parts::send_request(const WordAccess& access) {
  const Channel channel = access.write ? kWrite : kRead;
  if (!manager.can_send(channel)) return;
  // Ibex enables adjacent bytes only.
  const unsigned lane = std::countr_zero(access.strobe);
  const unsigned bytes = std::popcount(access.strobe);
  const std::uint32_t data = access.data >> 8 * lane;
  Payload& payload = pool.make(channel, access.address + lane, bytes);
  std::memcpy(payload.get_data_ptr(), &data, bytes);
  request = access;
  manager.send(payload);
}

void Apmu::Parts::record_commit(const ApmuLogic::Outputs& outputs, Cycle now) {
  if (outputs.retired) ++totals.instructions;
  if (!outputs.trapped && (observers.empty() || !outputs.retired)) return;
  const PeCommit commit = logic->commit();
  if (commit.trap && totals.traps++ == 0) totals.first_trap = *commit.trap;
  for (PeObserver* observer : observers) observer->on_commit(commit, now);
}

Cycle Apmu::Parts::logic_due() const {
  const Cycle idle_cycles = logic->idle_cycles();
  if (idle_cycles == 0) return evaluated;
  return idle_cycles > kNever - evaluated ? kNever : evaluated + idle_cycles - 1;
}

std::optional<std::uint32_t> Apmu::Parts::debug(const WordAccess& access) {
  if (const Cycle elapsed = owner.cycles(); evaluated < elapsed) {
    logic->advance(elapsed - std::exchange(evaluated, elapsed), {});
  }
  const std::optional<std::uint32_t> old = logic->debug(access);
  if (old && access.write) owner.wake(owner.clock().now() + 1);
  return old;
}

Apmu::Apmu(const sc_core::sc_module_name& name, Clock& clock, const ApmuConfig& config)
    : Block(name, clock), config_(config), parts_(std::make_unique<Parts>(*this, config)) {
  check(is_size(config.ispm_bytes, kMinIspmBytes, VP_ISPM_MAX_SIZE), "the ISPM cannot have this size");
  check(is_size(config.dspm_bytes, kMinDspmBytes, VP_DSPM_MAX_SIZE), "the DSPM cannot have this size");
  check(is_size(config.fifo_depth, 2, ApmuConfig::kMaxFifoDepth), "an event port's FIFO cannot have this depth");
  check(config.clock_percent != 0, "the APMU's clock must run");
}

Apmu::~Apmu() = default;

Cycle Apmu::tick(Cycle now) {
  Parts& parts = *parts_;
  const InterruptLines before = parts.lines;
  parts.word = parts.bus.poll();
  const Cycle due = parts.fifos.empty() ? parts.tick_on_soc_clock(now) : parts.tick_on_own_clock(now);
  if (parts.lines != before) interrupts.send(parts.lines, now);
  return due;
}

TargetSocket& Apmu::bus() { return parts_->bus.socket(); }

InitiatorSocket& Apmu::manager() { return parts_->manager.socket; }

Input<EventPacket>& Apmu::port(unsigned number) {
  check(number >= 1 && number <= VP_NUM_PORTS, "event ports are numbered from 1 to 15");
  return parts_->ports[number - 1];
}

const PortCounts& Apmu::port_counts(unsigned number) const { return parts_->counts.at(number - 1); }

PeStatus Apmu::pe_status() const {
  PeStatus status = parts_->logic->pe_state();
  status.instructions = parts_->totals.instructions;
  status.traps = parts_->totals.traps;
  status.first_trap = parts_->totals.first_trap;
  return status;
}

std::uint32_t Apmu::take_overwritten_counters() { return parts_->logic->take_overwritten_counters(); }

void Apmu::add_observer(PeObserver& observer) { parts_->observers.push_back(&observer); }

}  // namespace vp
