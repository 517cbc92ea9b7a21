#include "models/core/fast/fpu.h"

#include <bit>

#include "models/isa/float_arithmetic.h"
#include "models/isa/float_format.h"

namespace vp::cva6 {
namespace {

/// From the divider's start until its result. It knows at once what a zero, an infinity, a NaN or a negative root
/// gives.
template <unsigned Bytes>
std::uint8_t divider_cycles(isa::Op op, std::uint64_t a, std::uint64_t b) {
  const auto first = isa::Float<Bytes>::in_register(a);
  const auto second = isa::Float<Bytes>::in_register(b);
  const bool iterates = first.is_ordinary() && (op == isa::Op::kFdiv ? second.is_ordinary() : !first.negative());
  return !iterates ? 1 : Bytes == 4 ? 10 : 20;
}

// rr_arb_tree with up to four inputs, which are bits. Each level of the tree prefers the side that its bit of `turn`
// names. The turn then passes to the next request after it, which need not follow the winner.
unsigned grant(Turn& turn, unsigned requests) {
  const auto side = [](bool low, bool high, bool prefers_high) { return !low || (high && prefers_high) ? 1U : 0U; };
  const unsigned half = side((requests & 3) != 0, requests > 3, turn >= 2);
  const unsigned pair = requests >> 2 * half;
  const unsigned winner = 2 * half + side((pair & 1) != 0, (pair & 2) != 0, turn % 2 != 0);
  const unsigned later = requests & ~1U << turn;
  turn = std::countr_zero(later != 0 ? later : requests);
  return winner;
}

}  // namespace

Fpu::Pipe Fpu::pipe_of(const Decoded& instruction) {
  const bool single = instruction.bytes == 4;
  if (instruction.op <= isa::Op::kFnmadd) return single ? kFmaSingle : kFmaDouble;
  if (instruction.op <= isa::Op::kFsqrt) return kDivider;
  if (instruction.op <= isa::Op::kFcvtFromLu) return kConverter;
  return single ? kSimpleSingle : kSimpleDouble;
}

bool Fpu::issue(CycleState& cycle, Slot& slot, Operands operands) {
  if (entering_.slot != nullptr) return false;
  const Decoded& instruction = slot.instruction;
  entering_ = {&slot, pipe_of(instruction)};
  if (entering_.pipe == kDivider) {
    entering_.iterations =
        cycle.data([op = instruction.op, bytes = instruction.bytes, a = operands.a, b = operands.b](Datapath& data) {
          return (bytes == 4 ? divider_cycles<4> : divider_cycles<8>)(op, data.registers[a], data.registers[b]);
        });
  }
  cycle.data([op = instruction.op, bytes = instruction.bytes, rounding = cycle.mode.rounding_of(instruction),
              a = operands.a, b = operands.b, c = operands.c, cell = slot.claim_cell()](Datapath& data) {
    Registers& registers = data.registers;
    const isa::FloatResult result = isa::execute_float(op, bytes, rounding, registers[a], registers[b], registers[c]);
    registers.write(cell, result.value);
    data.float_flags.push(result.flags);
  });
  window_.write_back(slot, kNever, kNever);
  ++in_flight_;
  return true;
}

void Fpu::step(CycleState& cycle) {
  cycle.moved();
  if (occupied_.back() != 0) deliver(cycle);
  for (unsigned stage = kStages - 1; stage-- != 0;) advance(stage, cycle.now);

  if (entering_.slot == nullptr) return;
  const unsigned first = kFirstStage[entering_.pipe];
  if ((occupied_[first] >> entering_.pipe & 1) != 0) return;
  stages_[first][entering_.pipe] = entering_;
  occupied_[first] |= 1U << entering_.pipe;
  entering_.slot = nullptr;
}

Fpu::Pipe Fpu::choose_result(Datapath& data, unsigned finished) {
  enum Group : unsigned { kAddMul, kDivSqrt, kNonComp, kConv };
  const unsigned fma = finished >> kFmaSingle & 3;
  const unsigned simple = finished >> kSimpleSingle & 3;
  const unsigned group =
      grant(data.fpu_turns.groups, (fma != 0 ? 1U << kAddMul : 0) | (finished >> kDivider & 1) << kDivSqrt |
                                       (simple != 0 ? 1U << kNonComp : 0) | (finished >> kConverter & 1) << kConv);
  if (group == kAddMul) return static_cast<Pipe>(kFmaSingle + grant(data.fpu_turns.fma_formats, fma));
  if (group == kNonComp) return static_cast<Pipe>(kSimpleSingle + grant(data.fpu_turns.simple_formats, simple));
  return group == kDivSqrt ? kDivider : kConverter;
}

void Fpu::deliver(CycleState& cycle) {
  const Pipe pipe = cycle.data([finished = occupied_.back()](Datapath& data) { return choose_result(data, finished); });
  window_.write_back(*stages_.back()[pipe].slot, cycle.now, cycle.now + 1);
  occupied_.back() &= ~(1U << pipe);
  --in_flight_;
}

void Fpu::advance(unsigned stage, Cycle now) {
  unsigned moving = occupied_[stage] & ~occupied_[stage + 1];
  if (stage == kIterating && now < divided_) moving &= ~(1U << kDivider);
  if (stage + 1 == kIterating && (moving >> kDivider & 1) != 0) divided_ = now + stages_[stage][kDivider].iterations;
  occupied_[stage] &= ~moving;
  occupied_[stage + 1] |= moving;
  for (; moving != 0; moving &= moving - 1) {
    const int pipe = std::countr_zero(moving);
    stages_[stage + 1][pipe] = stages_[stage][pipe];
  }
}

void Fpu::flush() {
  in_flight_ = 0;
  entering_ = {};
  occupied_ = {};
  divided_ = 0;
}

}  // namespace vp::cva6
