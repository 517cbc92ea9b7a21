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

}  // namespace

// Each level of the tree prefers the side that its bit of `turn` names. The turn then passes to the next request after
// it, which need not follow the winner.
unsigned Fpu::Arbiter::grant(unsigned requests) {
  const auto side = [](bool low, bool high, bool prefers_high) { return !low || (high && prefers_high) ? 1U : 0U; };
  const unsigned half = side((requests & 3) != 0, requests > 3, turn >= 2);
  const unsigned pair = requests >> 2 * half;
  const unsigned winner = 2 * half + side((pair & 1) != 0, (pair & 2) != 0, turn % 2 != 0);
  const unsigned later = requests & ~1U << turn;
  turn = std::countr_zero(later != 0 ? later : requests);
  return winner;
}

Fpu::Pipe Fpu::pipe_of(const Decoded& instruction) {
  const bool single = instruction.bytes == 4;
  if (instruction.op <= isa::Op::kFnmadd) return single ? kFmaSingle : kFmaDouble;
  if (instruction.op <= isa::Op::kFsqrt) return kDivider;
  if (instruction.op <= isa::Op::kFcvtFromLu) return kConverter;
  return single ? kSimpleSingle : kSimpleDouble;
}

bool Fpu::issue(Slot& slot) {
  if (entering_.slot != nullptr) return false;
  const Decoded& instruction = slot.instruction;
  const std::uint64_t a = registers_.latest[instruction.rs1];
  const std::uint64_t b = registers_.latest[instruction.rs2];
  const std::uint64_t c = registers_.latest[instruction.rs3()];
  const isa::FloatResult result =
      isa::execute_float(instruction.op, instruction.bytes, csrs_.rounding_of(instruction), a, b, c);
  registers_.write_back(slot, result.value, kNever, kNever);
  slot.float_flags = result.flags;

  entering_ = {&slot, pipe_of(instruction)};
  if (entering_.pipe == kDivider) {
    entering_.iterations = (instruction.bytes == 4 ? divider_cycles<4> : divider_cycles<8>)(instruction.op, a, b);
  }
  ++in_flight_;
  return true;
}

void Fpu::step(CycleState& cycle) {
  cycle.moved();
  if (occupied_.back() != 0) deliver(cycle.now);
  for (unsigned stage = kStages - 1; stage-- != 0;) advance(stage, cycle.now);

  const unsigned first = kFirstStage[entering_.pipe];
  if (entering_.slot == nullptr || (occupied_[first] >> entering_.pipe & 1) != 0) return;
  stages_[first][entering_.pipe] = entering_;
  occupied_[first] |= 1U << entering_.pipe;
  entering_.slot = nullptr;
}

void Fpu::deliver(Cycle now) {
  enum Group : unsigned { kAddMul, kDivSqrt, kNonComp, kConv };
  const unsigned finished = occupied_.back();
  const unsigned fma = finished >> kFmaSingle & 3;
  const unsigned simple = finished >> kSimpleSingle & 3;
  const unsigned group = groups_.grant((fma != 0 ? 1U << kAddMul : 0) | (finished >> kDivider & 1) << kDivSqrt |
                                       (simple != 0 ? 1U << kNonComp : 0) | (finished >> kConverter & 1) << kConv);
  unsigned pipe = group == kDivSqrt ? kDivider : kConverter;
  if (group == kAddMul) pipe = kFmaSingle + fma_formats_.grant(fma);
  if (group == kNonComp) pipe = kSimpleSingle + simple_formats_.grant(simple);

  Slot& slot = *stages_.back()[pipe].slot;
  registers_.write_back(slot, slot.result, now, now + 1);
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
  groups_ = fma_formats_ = simple_formats_ = {};
}

}  // namespace vp::cva6
