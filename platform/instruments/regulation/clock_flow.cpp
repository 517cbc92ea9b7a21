#include "platform/instruments/regulation/clock_flow.h"

#include <algorithm>
#include <utility>

#include "firmware/sdk/include/vp/regs.h"
#include "models/isa/encoding.h"
#include "models/isa/instruction.h"

namespace vp {

ClockFlow::Source ClockFlow::read_clock(const PeCommit& commit) {
  latest_ = commit.rd_value;
  reading_pcs_.front() = commit.pc;
  return {1, latest_};
}

bool ClockFlow::branches_to_reading(const PeCommit& branch) const {
  constexpr std::uint32_t kMostBytesBefore = 8;
  const auto target =
      static_cast<std::uint32_t>(branch.pc + isa::decode(branch.instruction, isa::Isa::kRv32ImcCounters).imm);
  return std::ranges::any_of(reading_pcs_,
                             [&](std::uint32_t pc) { return pc < branch.pc && pc - target <= kMostBytesBefore; });
}

ClockFlow::Source ClockFlow::sum(Source a, Source b, int sign_of_b) const {
  b.sign *= sign_of_b;
  if (a.sign == 0 || is_current(b)) std::swap(a, b);
  if (b.sign != 0) a.base = b.base.value_or(b.reading);
  return a;
}

// Each comparison of RISC-V is a < b or its opposite, so it flips where a - b goes from -1 to 0, or back.
std::optional<TimeCheck> ClockFlow::compare(const Word& a, const Word& b) const {
  if (!is_current(a.source) && !is_current(b.source)) return std::nullopt;
  const Source time = sum(a.source, b.source, -1);
  const std::uint32_t difference = a.value - b.value;
  return TimeCheck{latest_, time.sign > 0 ? latest_ - difference : latest_ + difference + 1, time.base};
}

std::optional<TimeCheck> ClockFlow::follow(const PeCommit& commit) {
  enum Funct3 : unsigned { kAdd = 0, kSlt = 2, kSltu = 3, kXor = 4, kBlt = 4, kShiftRight = 5 };
  constexpr unsigned kMcycle = 0xB00;
  constexpr unsigned kSubFunct7 = 0x20;
  constexpr std::uint32_t kSignBit = 31;

  const std::uint32_t bits = commit.instruction;
  const unsigned opcode = isa::field(bits, 6, 0);
  const unsigned funct3 = isa::field(bits, 14, 12);
  const unsigned funct7 = opcode == isa::kOpcodeOp ? isa::field(bits, 31, 25) : 0;
  const Word immediate{static_cast<std::uint32_t>(static_cast<std::int32_t>(bits) >> 20)};
  const Word a = word(isa::field(bits, 19, 15));
  const Word b = opcode == isa::kOpcodeOpImm ? immediate : word(isa::field(bits, 24, 20));
  Stored& stored = stored_at(commit.memory_address);

  Source result;
  std::optional<TimeCheck> check;
  switch (opcode) {
    case isa::kOpcodeSystem:
      if (isa::field(bits, 31, 20) == kMcycle && commit.rd != 0) result = read_clock(commit);
      break;
    case isa::kOpcodeLoad:
      if (stored.address == commit.memory_address) result = stored.source;
      if (commit.memory_address == VP_APMU_TIMER) result = read_clock(commit);
      break;
    case isa::kOpcodeStore:
      if (b.source.sign != 0 || stored.address == commit.memory_address) stored = {commit.memory_address, b.source};
      break;
    case isa::kOpcodeBranch:
      if (funct3 >= kBlt) check = compare(a, b);
      if (check) check->closes_spin = branches_to_reading(commit);
      break;
    case isa::kOpcodeJal:
      if (commit.rd != 0) reading_pcs_.back() = commit.pc;
      break;
    case isa::kOpcodeOp:
    case isa::kOpcodeOpImm:
      if (funct7 != 0 && funct7 != kSubFunct7) break;  // A product or a quotient.
      if (funct3 == kAdd) result = sum(a.source, b.source, funct7 == kSubFunct7 ? -1 : 1);
      if (funct3 == kXor && b.value == ~0U) result = sum({}, a.source, -1);
      if (funct3 == kSlt || funct3 == kSltu) check = compare(a, b);
      if (funct3 == kShiftRight && b.value % 32 == kSignBit) check = compare(a, {});
      break;
    default:
      break;
  }
  if (commit.rd != 0) {
    values_[commit.rd] = commit.rd_value;
    sources_[commit.rd] = result;
    times_ = (times_ & ~(1U << commit.rd)) | (result.sign != 0 ? 1U << commit.rd : 0);
  }
  return check;
}

}  // namespace vp
