#include "models/monitor/apmu.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include "models/bus/archive.h"
#include "models/bus/word_port.h"
#include "models/monitor/crossing_fifo.h"
#include "models/monitor/errata.h"
#include "models/monitor/event_ports.h"
#include "models/monitor/factory.h"
#include "models/registers/register_map.h"

namespace vp {
namespace {

constexpr std::uint32_t kMinIspmBytes = 256;
constexpr std::uint32_t kMinDspmBytes = 1024;

bool is_size(std::uint32_t bytes, std::uint32_t least, std::uint32_t most) {
  return std::has_single_bit(bytes) && bytes >= least && bytes <= most;
}

/// By address.
std::vector<Register> apmu_register_table(const ApmuConfig& config) {
  const auto of_each_counter = [](const char* name, Address offset) {
    return Register{
        .name = name, .offset = VP_APMU_COUNTER0 + offset, .count = VP_NUM_COUNTERS, .stride = VP_COUNTER_STRIDE};
  };
  return {
      {.name = "TIMER", .offset = VP_APMU_TIMER, .bytes = 8, .access = Register::kReadOnly},
      {.name = "PERIOD", .offset = VP_APMU_PERIOD, .bytes = 8},
      {.name = "STATUS", .offset = VP_APMU_STATUS},
      {.name = "BOOT_ADDRESS", .offset = VP_APMU_BOOT_ADDRESS},
      of_each_counter("COUNTER", VP_COUNTER_VALUE),
      of_each_counter("EVENT_SEL", VP_COUNTER_EVENT_SEL),
      of_each_counter("EVENT_INFO", VP_COUNTER_EVENT_INFO),
      of_each_counter("INITIAL_BUDGET", VP_COUNTER_BUDGET),
      {.name = "ISPM", .offset = VP_ISPM_BASE, .bytes = config.ispm_bytes},
      {.name = "DSPM", .offset = config.dspm_base(), .bytes = config.dspm_bytes},
  };
}

/// A page of registers repeats every 16 bytes.
Address without_mirrors(Address address) { return address < VP_ISPM_BASE ? address & ~Address{0xFF0} : address; }

}  // namespace

struct Apmu::Parts {
  Parts(Apmu& owner, const ApmuConfig& config)
      : owner(owner),
        errata(config.errata),
        trace(config.ratio()),
        logic(make_apmu_logic(config, trace)),
        bus("bus", owner, [this](const WordAccess& access) { return debug(access); }),
        manager("manager", owner),
        // A packet takes a place in its FIFO whether or not it is selected.
        ports(owner, config.has_own_clock() || !config.replay ? nullptr : logic.get()),
        registers(owner.name(), apmu_register_table(config)) {
    if (!config.has_own_clock()) return;
    for (PortCounts& port : counts) fifos.emplace_back(config.fifo_depth, config.crossing_cycles, port);
  }

  Cycle tick_on_soc_clock(Cycle now);
  Cycle tick_on_own_clock(Cycle now);
  /// Gives the logic the packets of the cycles before `now` for which it was not woken.
  void settle_packets(Cycle now);
  /// Simulates the APMU's cycle `own_now`, and those that it slept before it.
  void step(Cycle own_now, const PortPackets* packets);
  const ApmuLogic::Response* take_response();
  void send_request(const WordAccess& access);
  void complete_word(std::uint32_t read_data);
  void tell_of_fall(InterruptLines fallen) const;
  /// Ends the idle cycles that have elapsed, and returns the logic for a look at its state.
  ApmuLogic& current_logic();
  void pass_idle_cycles(Cycle elapsed);
  std::optional<std::uint32_t> debug(const WordAccess& access);
  void wake_after_change();

  Apmu& owner;
  Errata errata;
  ApmuObserver* observer = nullptr;
  PeTrace trace;
  std::unique_ptr<ApmuLogic> logic;
  /// How many of its cycles the logic has been through, and the next one that it needs.
  Cycle evaluated = 0;
  Cycle logic_due = 0;
  /// Those of the runs from which it was restored.
  Cycle earlier_cycles = 0;
  /// The logic's last Outputs::selection, and the one that the ports go by.
  std::uint64_t selection = 0;
  std::uint64_t ports_selection = 0;
  /// The word that the bus offers in this cycle of the SoC, until it ends.
  const WordAccess* word = nullptr;
  bool serving_word = false;
  /// The PE's access that awaits its response.
  std::optional<WordAccess> request;
  ApmuLogic::Response response;
  /// The address of one that will never get it.
  std::optional<std::uint32_t> hung_at;
  InterruptLines lines = 0;
  /// Empty on the SoC's clock.
  std::vector<CrossingFifo> fifos;
  WordPort bus;
  ManagerPort manager;
  PayloadPool pool;
  EventPorts ports;
  std::array<PortCounts, VP_NUM_PORTS> counts;
  RegisterMap registers;
};

inline Cycle Apmu::Parts::tick_on_soc_clock(Cycle now) {
  settle_packets(now);
  step(now, ports.take(now));
  if (std::exchange(ports_selection, selection) != selection) ports.reconsider();
  return logic_due;
}

inline void Apmu::Parts::settle_packets(Cycle now) {
  if (!ports.settle(now)) return;
  for (Cycle cycle = std::max(evaluated + ApmuLogic::kCountCycles, now) - ApmuLogic::kCountCycles; cycle < now;
       ++cycle) {
    if (const PortPackets* packets = ports.take(cycle))
      logic->advance(cycle + 1 - std::exchange(evaluated, cycle + 1), {.packets = packets});
  }
}

[[gnu::noinline]] Cycle Apmu::Parts::tick_on_own_clock(Cycle now) {
  const Cycle first = owner.ratio().to_own(now);
  const Cycle end = owner.ratio().to_own(now + 1);
  if (const PortPackets* arrivals = ports.take(now)) {
    for (std::uint32_t left = arrivals->ports; left != 0; left &= left - 1) {
      const unsigned index = std::countr_zero(left);
      fifos[index].write(arrivals->packets[index], now, first);
    }
  }
  for (Cycle own_now = first; own_now < end; ++own_now) {
    PortPackets packets;
    for (unsigned index = 0; index < fifos.size(); ++index) {
      if (fifos[index].due() <= own_now) packets.put(index, fifos[index].read(own_now, now));
    }
    step(own_now, &packets);
  }

  // A response wakes us only once, perhaps in a cycle in which none of ours ends.
  Cycle due = request ? end : logic_due;
  for (const CrossingFifo& fifo : fifos) due = std::min(due, fifo.due());
  return owner.ratio().soc_cycle_of(std::max(due, end));
}

inline void Apmu::Parts::step(Cycle own_now, const PortPackets* packets) {
  ApmuLogic::Inputs inputs{.packets = packets};
  if (word != nullptr && !std::exchange(serving_word, true)) inputs.bus = word;
  if (request) inputs.manager = take_response();
  const Cycle cycles = own_now + 1 - std::exchange(evaluated, own_now + 1);
  const ApmuLogic::Outputs& outputs = logic->advance(cycles, inputs);
  if (outputs.bus) complete_word(*outputs.bus);
  if (outputs.manager != nullptr && !request) send_request(*outputs.manager);
  selection = outputs.selection;
  const InterruptLines fallen = std::exchange(lines, outputs.interrupts) & ~outputs.interrupts;
  const Cycle idle_cycles = std::max<Cycle>(outputs.idle_cycles, 1);
  logic_due = idle_cycles > kNever - evaluated ? kNever : own_now + idle_cycles;
  if (fallen != 0) [[unlikely]]
    tell_of_fall(fallen);
}

void Apmu::Parts::complete_word(std::uint32_t read_data) {
  const WordAccess& access = *std::exchange(word, nullptr);
  if (observer != nullptr && !access.write && (access.strobe & 1) == 0) {
    observer->on_unaligned_read(access.address + std::countr_zero(access.strobe));
  }
  registers.log(without_mirrors(access.address), access, read_data, owner.clock().now());
  serving_word = false;
  bus.complete(read_data);
}

void Apmu::Parts::tell_of_fall(InterruptLines fallen) const {
  for (; observer != nullptr && fallen != 0; fallen &= fallen - 1) {
    const unsigned counter = std::countr_zero(fallen);
    const Address page = VP_APMU_COUNTER0 + Address{VP_COUNTER_STRIDE} * counter;
    const auto read = [&](unsigned offset) { return logic->debug({.address = page + offset}).value_or(0); };
    const bool enabled = (read(VP_COUNTER_EVENT_INFO) >> VP_INFO_IRQ_ENABLE_SHIFT & 1) != 0;
    if (!enabled && (read(VP_COUNTER_VALUE) & VP_COUNTER_OVERFLOW) != 0) observer->on_line_disabled(counter);
  }
}

const ApmuLogic::Response* Apmu::Parts::take_response() {
  const Channel channel = request->write ? kWrite : kRead;
  const Payload* payload = manager.response(channel);
  if (payload == nullptr) return nullptr;
  std::uint32_t data = 0;
  std::memcpy(&data, payload->get_data_ptr(), payload->get_data_length());
  response = {data << 8 * std::countr_zero(request->strobe), payload->is_response_error()};
  manager.finish(channel);
  request.reset();
  return &response;
}

void Apmu::Parts::send_request(const WordAccess& access) {
  const Channel channel = access.write ? kWrite : kRead;
  // Ibex enables adjacent bytes only.
  const unsigned lane = std::countr_zero(access.strobe);
  if (errata.hangs_at(access.address)) hung_at = access.address + lane;
  if (hung_at || !manager.can_send(channel)) return;
  const unsigned bytes = std::popcount(access.strobe);
  const std::uint32_t data = access.data >> 8 * lane;
  Payload& payload = pool.make(channel, access.address + lane, bytes);
  std::memcpy(payload.get_data_ptr(), &data, bytes);
  request = access;
  manager.send(payload);
}

inline ApmuLogic& Apmu::Parts::current_logic() {
  if (const Cycle elapsed = owner.cycles(); evaluated < elapsed) pass_idle_cycles(elapsed);
  return *logic;
}

[[gnu::noinline]] void Apmu::Parts::pass_idle_cycles(Cycle elapsed) {
  if (fifos.empty()) settle_packets(elapsed);
  if (evaluated < elapsed) logic->advance(elapsed - std::exchange(evaluated, elapsed), {});
}

std::optional<std::uint32_t> Apmu::Parts::debug(const WordAccess& access) {
  const std::optional<std::uint32_t> old = current_logic().debug(access);
  if (old && access.write) wake_after_change();
  return old;
}

void Apmu::Parts::wake_after_change() {
  logic_due = evaluated;
  owner.wake(owner.clock().now() + 1);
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
  for (;; ++now) {
    const InterruptLines before = parts.lines;
    parts.word = parts.bus.poll();
    const Cycle due = parts.fifos.empty() ? parts.tick_on_soc_clock(now) : parts.tick_on_own_clock(now);
    if (parts.lines != before) interrupts.send(parts.lines, now);
    if (due != now + 1 || !clock().advance_alone()) return due;
  }
}

TargetSocket& Apmu::bus() { return parts_->bus.socket(); }

InitiatorSocket& Apmu::manager() { return parts_->manager.socket; }

Receiver<EventPacket>& Apmu::port(unsigned number) {
  check(number >= 1 && number <= VP_NUM_PORTS, "event ports are numbered from 1 to 15");
  return parts_->ports.port(number - 1);
}

PortCounts Apmu::port_counts(unsigned number) const {
  PortCounts counts = parts_->counts.at(number - 1);
  counts.arrived = parts_->ports.arrived(number - 1);
  if (!config_.has_own_clock()) counts.delivered = counts.arrived;
  return counts;
}

PeStatus Apmu::pe_status() const {
  PeStatus status = parts_->current_logic().pe_status();
  if (parts_->hung_at) {
    status.wait = PeWait::kHung;
    status.hung_at = *parts_->hung_at;
  }
  return status;
}

void Apmu::flush_commits() const { parts_->current_logic().pe_status(); }

std::uint32_t Apmu::take_overwritten_counters() { return parts_->current_logic().take_overwritten_counters(); }

void Apmu::add_observer(PeObserver& observer) {
  flush_commits();  // It is not told what has waited for the others.
  parts_->trace.add_observer(observer);
}

void Apmu::set_observer(ApmuObserver& observer) { parts_->observer = &observer; }

std::optional<std::uint32_t> Apmu::read_pe_csr(unsigned number) const {
  return parts_->current_logic().read_pe_csr(number);
}

PeEdit Apmu::edit_pe(unsigned number, std::uint32_t value) {
  const PeEdit result = parts_->current_logic().edit_pe(number, value);
  if (result == PeEdit::kDone) parts_->wake_after_change();
  return result;
}

Cycle Apmu::cycle_of_reading(std::uint32_t mcycle) const {
  const Cycle age = static_cast<std::uint32_t>(parts_->earlier_cycles + cycles() - mcycle);
  return ratio().soc_cycle_of(cycles() - std::min(age, cycles()));
}

bool Apmu::can_be_saved() const { return parts_->current_logic().state().has_value(); }

void Apmu::serialize(Archive& archive) {
  const auto pass_word = [&](Address address) {
    const std::uint32_t present = parts_->debug({.address = address}).value();
    const std::uint32_t saved = archive.value(present);
    if (saved != present) parts_->debug({.address = address, .write = true, .data = saved, .strobe = 0xF});
  };
  for (Address offset = 0; offset < config_.ispm_bytes; offset += 4) pass_word(VP_ISPM_BASE + offset);
  for (Address offset = 0; offset < config_.dspm_bytes; offset += 4) pass_word(config_.dspm_base() + offset);
  for (Address counter = 0; counter < VP_NUM_COUNTERS; ++counter) {
    for (const Address offset : {VP_COUNTER_VALUE, VP_COUNTER_EVENT_SEL, VP_COUNTER_EVENT_INFO})
      pass_word(VP_APMU_COUNTER0 + VP_COUNTER_STRIDE * counter + offset);
  }
  pass_word(VP_APMU_BOOT_ADDRESS);
  pass_word(VP_APMU_STATUS);

  const Cycle all_cycles = archive.value(parts_->earlier_cycles + cycles());
  const ApmuState state = archive.value(archive.restores() ? ApmuState() : parts_->current_logic().state().value());
  if (!archive.restores()) return;
  parts_->earlier_cycles = all_cycles;
  parts_->logic->restore(state);
}

}  // namespace vp
