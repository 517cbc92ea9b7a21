#include "models/monitor/fast/spin.h"

#include <algorithm>
#include <limits>

#include "models/monitor/fast/register_map.h"

namespace vp {
namespace {

constexpr std::uint32_t kLargestWord = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint32_t kSignBit = 1U << 31;
constexpr std::uint64_t kMostTurns = kLargestWord;

/// A word in the last turn, and what each turn adds to it modulo 2^32.
struct Line {
  Line(std::uint32_t before, std::uint32_t last) : value(last), slope(static_cast<std::int32_t>(last - before)) {}
  std::int64_t value;
  std::int64_t slope;
};

/// For how many more turns a value stays between the bounds.
std::uint64_t turns_within(std::int64_t value, std::int64_t slope, std::int64_t least, std::int64_t most) {
  if (slope == 0) return kMostTurns;
  return slope > 0 ? (most - value) / slope : (value - least) / -slope;
}

std::uint64_t turns_unwrapped(const Line& line) { return turns_within(line.value, line.slope, 0, kLargestWord); }

std::uint64_t turns_in_same_order(const PeStep& before, const PeStep& last, std::uint32_t bias) {
  const std::uint32_t imm = last.instruction.unit == isa::Unit::kAlu ? last.instruction.imm : 0;
  const Line a(before.a + bias, last.a + bias);
  const Line b(before.b + imm + bias, last.b + imm + bias);
  const std::int64_t gap = a.value - b.value;
  const std::int64_t widest = kLargestWord;
  return std::min({turns_unwrapped(a), turns_unwrapped(b),
                   turns_within(gap, a.slope - b.slope, gap < 0 ? -widest : 0, gap < 0 ? -1 : widest)});
}

std::uint64_t turns_in_same_equality(const PeStep& before, const PeStep& last) {
  const Line gap(before.a - before.b, last.a - last.b);
  if (gap.value == 0) return gap.slope == 0 ? kMostTurns : 0;
  return turns_within(gap.value, gap.slope, 1, kLargestWord);
}

std::uint64_t turns_with_same_upper_bits(const PeStep& before, const PeStep& last) {
  const Line a(before.a, last.a);
  const std::int64_t dropped = (std::int64_t{1} << (last.b + last.instruction.imm) % 32) - 1;
  return turns_within(a.value, a.slope, a.value & ~dropped, a.value | dropped);
}

/// For how many more turns an instruction's result stays linear, and a branch goes the same way.
std::uint64_t turns_of(const PeStep& before, const PeStep& last) {
  using enum isa::Op;
  const isa::Op op = last.instruction.op;
  const bool same_a = before.a == last.a;
  const bool same_b = before.b == last.b;
  if (last.instruction.unit == isa::Unit::kSystem) return op == kCsrRead || op == kFence ? kMostTurns : 0;
  if (op == kAdd || op == kSub || (op == kSll && same_b) || (op == kMul && (same_a || same_b))) return kMostTurns;
  if (op == kLoad && same_a && last.address() == VP_APMU_TIMER) return kMostTurns;
  if (before.result != last.result) return 0;
  if (same_a && same_b) return kMostTurns;
  if (op == kBeq || op == kBne) return turns_in_same_equality(before, last);
  if (op == kBlt || op == kBge || op == kSlt) return turns_in_same_order(before, last, kSignBit);
  if (op == kBltu || op == kBgeu || op == kSltu) return turns_in_same_order(before, last, 0);
  return (op == kSrl || op == kSra) && same_b ? turns_with_same_upper_bits(before, last) : 0;
}

/// Notes the counter that a load or store uses. False if it leaves the APMU or changes its configuration.
bool note_access(const PeStep& step, const Scratchpad& dspm, Spin& spin) {
  const std::uint32_t address = step.address();
  const unsigned bytes = step.instruction.bytes;
  if (dspm.contains(address)) return dspm.contains(address + bytes - 1);
  if (!apmu_map::is_register(address) || address % 4 + bytes > 4) return false;
  spin.uses_registers = true;
  const bool stores = step.instruction.op == isa::Op::kStore;
  const std::uint32_t name = apmu_map::register_of(address);
  if (name != apmu_map::kValue) return !stores && (name != VP_APMU_TIMER || (address == name && bytes == 4));
  (stores ? spin.written : spin.watched) |= counter_bit(apmu_map::counter_of(address));
  return true;
}

void note_counters(const PeStep& step, Spin& spin) {
  const std::uint32_t operand = step.counter_operand();
  if (step.instruction.op == isa::Op::kCounterRead) spin.watched |= counter_bit(operand);
  if (step.instruction.op == isa::Op::kCounterWrite) spin.written |= counter_bit(operand);
  if (step.instruction.op == isa::Op::kWaitPending) spin.watched |= operand;
  if (step.instruction.op == isa::Op::kWaitOverflow) spin.watched_overflow |= operand;
}

/// A counter's high word must stand still from the start of the first turn on.
std::uint64_t turns_before_carry(std::uint64_t first, std::uint64_t stride) {
  const std::uint64_t turns = stride == 0 ? kMostTurns : (kLargestWord - static_cast<std::uint32_t>(first)) / stride;
  return std::max<std::uint64_t>(turns, 2) - 2;
}

/// False if a value did not grow by the same amount in both turns.
bool find_stride(const Turn::State& first, const Turn::State& second, const Turn::State& end, Turn::State& stride) {
  bool even = true;
  const auto measure = [&]<typename Word>(Word start, Word middle, Word last, Word& step) {
    step = last - middle;
    even &= middle - start == step;
  };
  measure(first.now, second.now, end.now, stride.now);
  measure(first.timer, second.timer, end.timer, stride.timer);
  for (unsigned index = 0; index < end.registers.size(); ++index)
    measure(first.registers[index], second.registers[index], end.registers[index], stride.registers[index]);
  for (unsigned index = 0; index < end.counters.size(); ++index)
    measure(first.counters[index], second.counters[index], end.counters[index], stride.counters[index]);
  return even;
}

}  // namespace

std::optional<Spin> extrapolate(const Turn& first, const Turn& second, const Turn::State& end, const Scratchpad& dspm) {
  if (first.length != second.length) return std::nullopt;
  Spin spin{.turns = kMostTurns, .stride{}, .instructions = second.length};
  for (unsigned index = 0; index < second.length; ++index) {
    const PeStep& before = first.buffer[index];
    const PeStep& last = second.buffer[index];
    const isa::Unit unit = last.instruction.unit;
    if (before.pc != last.pc) return std::nullopt;
    spin.turns = std::min(spin.turns, turns_of(before, last));
    if (spin.turns == 0) return std::nullopt;
    if ((unit == isa::Unit::kLoad || unit == isa::Unit::kStore) && !note_access(last, dspm, spin)) return std::nullopt;
    if (unit == isa::Unit::kCounter) note_counters(last, spin);
  }
  spin.watched |= spin.written;
  if (spin.depends_on(first.events) || spin.depends_on(second.events)) return std::nullopt;
  if (!find_stride(first.start, second.start, end, spin.stride)) return std::nullopt;

  spin.turns = std::min(spin.turns, turns_before_carry(first.start.timer, spin.stride.timer));
  for (unsigned index = 0; index < end.counters.size(); ++index)
    spin.turns = std::min(spin.turns, turns_before_carry(first.start.counters[index], spin.stride.counters[index]));
  return spin;
}

}  // namespace vp
