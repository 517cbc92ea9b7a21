#include "models/monitor/fast/counter_bank.h"

#include <bit>

#include "models/monitor/fast/register_map.h"

namespace vp {
namespace {

// A negative width wraps round to a large one, which keeps every bit from the start upwards.
std::uint32_t slice(std::uint32_t event_info, std::uint32_t info) {
  const unsigned first = event_info >> VP_INFO_SLICE_START_SHIFT & 0x1F;
  const unsigned last = event_info >> VP_INFO_SLICE_END_SHIFT & 0x1F;
  return info >> first & ((std::uint64_t{1} << (last - first + 1) % 64) - 1);
}

/// For the opcodes that increment.
bool compares(unsigned opcode, std::uint32_t event_info, std::uint32_t x) {
  const std::uint32_t lower = event_info >> VP_INFO_LOWER_SHIFT & 0xF;
  const std::uint32_t upper = event_info >> VP_INFO_UPPER_SHIFT & 0xF;
  // clang-format off
  switch (opcode) {
    case VP_OP_INCR_CMP_EQ: return x == lower;
    case VP_OP_INCR_CMP_NEQ: return x != lower;
    case VP_OP_INCR_CMP_LT: return x < lower;
    case VP_OP_INCR_CMP_GT: return x > lower;
    case VP_OP_INCR_CMP_LTE: return x <= lower;
    case VP_OP_INCR_CMP_GTE: return x >= lower;
    case VP_OP_INCR_IN_RANGE: return x >= lower && x <= upper;
    case VP_OP_INCR_NOT_IN_RANGE: return x < lower || x > upper;
    default: return false;
  }
  // clang-format on
}

}  // namespace

inline std::optional<std::uint32_t> CounterBank::updated(unsigned index, std::uint32_t ports, std::uint32_t x) const {
  const Counter& counter = counters_[index];
  if ((info_enabled_ >> index & 1) == 0) return counter.value + ports;
  const unsigned opcode = counter.opcode;
  if (opcode == VP_OP_ADD) return counter.value + x;
  if (opcode == VP_OP_KEEP_MAX) return x > counter.value ? std::optional(x) : std::nullopt;
  if (opcode == VP_OP_KEEP_MIN) return x < counter.value ? std::optional(x) : std::nullopt;
  const bool adds = opcode >= VP_OP_ADD_CMP_EQ;
  if (!compares(adds ? opcode - (VP_OP_ADD_CMP_EQ - VP_OP_INCR_CMP_EQ) : opcode, counter.event_info, x))
    return std::nullopt;
  return counter.value + (adds ? x : 1);
}

CounterMask CounterBank::overflow_changes(CounterMask counters) const {
  CounterMask changes = 0;
  for (counters &= events(); counters != 0; counters &= counters - 1) {
    const unsigned index = std::countr_zero(counters);
    if (((updated(index).value_or(value(index)) ^ value(index)) & VP_COUNTER_OVERFLOW) != 0) changes |= 1U << index;
  }
  return changes;
}

inline void CounterBank::store(unsigned index, std::uint32_t value) {
  if (((std::exchange(counters_[index].value, value) ^ value) & ~(VP_COUNTER_OVERFLOW - 1)) == 0) [[likely]]
    return;
  const CounterMask before = overflow_;
  set_value(index, value);
  history_.overflowed |= before ^ overflow_;
}

inline void CounterBank::apply(unsigned index, std::optional<std::uint32_t> value) {
  if (!value) return;
  store(index, *value);
  pending_ |= 1U << index;
}

void CounterBank::count_late(unsigned port_index, std::span<const std::uint32_t> packets) {
  const CounterMask on_port = by_port_[port_index + 1] & selective_;
  if (on_port == 0) return;
  CounterMask counted = 0;
  for (const std::uint32_t bits : packets) {
    const EventPacket packet = EventPacket::unpack(bits);
    const CounterMask counters = on_port & by_id_[packet.id] & by_source_[packet.source];
    if (counters == 0) continue;
    counted |= counters;
    if ((counters & info_enabled_) != 0) count_sliced(counters & info_enabled_, packet.info);
    for (CounterMask left = counters & ~info_enabled_; left != 0; left &= left - 1) {
      const unsigned index = std::countr_zero(left);
      store(index, value(index) + 1);
    }
  }
  pending_ |= counted & ~info_enabled_;
  history_.counted |= counted;
}

[[gnu::noinline]] void CounterBank::count_sliced(CounterMask counters, std::uint32_t info) {
  for (; counters != 0; counters &= counters - 1) {
    const unsigned index = std::countr_zero(counters);
    apply(index, updated(index, 1, slice(counters_[index].event_info, info)));
  }
}

std::uint32_t CounterBank::ports_of(CounterMask counters) const {
  std::uint32_t ports = 0;
  for (unsigned index = 0; counters != 0 && index < VP_NUM_PORTS; ++index) {
    if ((by_port_[index + 1] & counters) != 0) ports |= 1U << index;
  }
  return ports;
}

void CounterBank::apply_events(CounterMask overruled) {
  history_.counted |= events();
  for (CounterMask left = events() & ~overruled; left != 0; left &= left - 1) {
    const unsigned index = std::countr_zero(left);
    apply(index, updated(index));
  }
  sliced_ = std::exchange(matched_, 0) & info_enabled_;
  for (CounterMask left = sliced_; left != 0; left &= left - 1) {
    Counter& counter = counters_[std::countr_zero(left)];
    counter.operand = slice(counter.event_info, counter.info);
  }
}

void CounterBank::match(const PortPackets& packets) {
  for (std::uint32_t ports = packets.ports; ports != 0; ports &= ports - 1) {
    const unsigned port = std::countr_zero(ports);
    const CounterMask counters = selecting(port, packets.packets[port]);
    for (CounterMask left = counters; left != 0; left &= left - 1) {
      const unsigned index = std::countr_zero(left);
      Counter& counter = counters_[index];
      counter.ports_matched = (matched_ >> index & 1) != 0 ? counter.ports_matched + 1 : 1;
      counter.info = packets.packets[port].info;  // The highest port is the last to write.
    }
    matched_ |= counters;
  }
}

void CounterBank::reload(CounterMask counters) {
  pending_ |= counters;
  for (; counters != 0; counters &= counters - 1) {
    const unsigned index = std::countr_zero(counters);
    set_value(index, counters_[index].budget);
  }
}

void CounterBank::select(unsigned index, std::uint32_t event_sel) {
  const auto field = [&](unsigned shift) { return event_sel >> shift & 0xF; };
  const std::uint32_t id = field(VP_SEL_EVENT_VALUE_SHIFT);
  for (unsigned value = 0; value < kFieldValues; ++value) {
    assign(by_port_[value], index, (value & field(VP_SEL_PORT_MASK_SHIFT)) == field(VP_SEL_PORT_VALUE_SHIFT));
    assign(by_source_[value], index, (value & field(VP_SEL_SOURCE_MASK_SHIFT)) == field(VP_SEL_SOURCE_VALUE_SHIFT));
    assign(by_id_[value], index, id != 0 && (value & field(VP_SEL_EVENT_MASK_SHIFT)) == id);
  }
  assign(selective_, index, id != 0);
  assign(many_ports_, index, field(VP_SEL_PORT_MASK_SHIFT) != kFieldValues - 1);
  counters_[index].event_sel = event_sel;
}

std::uint32_t CounterBank::read(std::uint32_t address) const {
  const unsigned index = apmu_map::counter_of(address);
  const Counter& counter = counters_[index];
  switch (apmu_map::register_of(address)) {
    case apmu_map::kValue:
      return counter.value | ((pending_ >> index & 1) != 0 ? VP_COUNTER_PENDING : 0);
    case apmu_map::kEventSel:
      return counter.event_sel;
    case apmu_map::kEventInfo:
      return counter.event_info;
    default:
      return counter.budget;
  }
}

void CounterBank::write(std::uint32_t address, std::uint32_t word) {
  const unsigned index = apmu_map::counter_of(address);
  switch (apmu_map::register_of(address)) {
    case apmu_map::kValue:
      set_value(index, word);
      assign(pending_, index, (word & VP_COUNTER_PENDING) != 0);
      break;
    case apmu_map::kEventSel:
      select(index, word);
      break;
    case apmu_map::kEventInfo:
      counters_[index].event_info = word;
      counters_[index].opcode = errata_.obeyed(word >> VP_INFO_OP_SHIFT & 0x1F);
      assign(info_enabled_, index, (word >> VP_INFO_ENABLE_SHIFT & 1) != 0);
      assign(irq_enabled_, index, (word >> VP_INFO_IRQ_ENABLE_SHIFT & 1) != 0);
      break;
    default:
      counters_[index].budget = word;
  }
}

}  // namespace vp
