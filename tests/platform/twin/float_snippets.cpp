// The snippets of F and D. With the FPU off they all trap.
#include <array>

#include "models/isa/encoding.h"
#include "tests/platform/twin/snippets.h"
#include "tests/support/float_cases.h"

namespace vp::test {

void emit_float_constant(Assembler& code, unsigned rd, std::uint64_t value, unsigned through) {
  code.constant(through, value);
  code.emit(FloatCase{isa::Op::kFmvFromInteger}.encode(rd, through, 0, 0));
}

// Singles keep mostly to the even registers, or few would be boxed.
unsigned Snippets::float_register(unsigned bytes) {
  if (rng_.one_in(6)) return last_float_target_;
  return rng_.one_in(8) ? rng_.below(32) : 2 * rng_.below(float_pairs_) + bytes / 8;
}

std::uint32_t Snippets::float_bits() {
  using enum isa::Op;
  // Each of the FPU's units equally often.
  const isa::Op op =
      rng_.one_in(2) ? kFloatOps[rng_.below(kFloatOps.size())] : rng_.pick({kFmadd, kFdiv, kFsgnjx, kFcvtFromW, kFadd});
  FloatCase drawn{op, rng_.pick({4U, 8U})};
  drawn.rounding = rng_.one_in(2) ? isa::Rounding::kDynamic : static_cast<isa::Rounding>(rng_.below(5));
  const std::array sources = {
      drawn.reads_integer() ? source() : float_register(op == kFcvtFormat ? 12 - drawn.bytes : drawn.bytes),
      float_register(drawn.bytes), float_register(drawn.bytes)};
  const unsigned rd = drawn.writes_integer() ? target() : last_float_target_ = float_register(drawn.bytes);
  return drawn.encode(rd, sources[0], sources[1], sources[2]);
}

void Snippets::float_arithmetic() { code_.emit(float_bits()); }

void Snippets::float_constant() {
  const unsigned bytes = rng_.pick({4, 8});
  const unsigned through = temporary();
  last_float_target_ = float_register(bytes);
  emit_float_constant(code_, last_float_target_, random_float(rng_, bytes), through);
}

void Snippets::float_access() {
  const unsigned width = rng_.pick({kFullWord, kDoubleWord});
  const unsigned reg = float_register(1U << width);
  const unsigned offset = any_offset(width);
  if (rng_.one_in(2)) {
    code_.store(width, reg, pointer(), offset, isa::kOpcodeStoreFp);
  } else {
    code_.load(width, last_float_target_ = reg, pointer(), offset, isa::kOpcodeLoadFp);
  }
}

// An encoding close to a legal one, and an instruction that may use what it leaves.
void Snippets::float_word() {
  if (rng_.one_in(6)) {
    const unsigned width = rng_.pick({0, 1, 4, 5, 6, 7});
    const std::array registers = {target(), source()};
    const unsigned opcode = rng_.pick({isa::kOpcodeLoadFp, isa::kOpcodeStoreFp});
    code_.emit(Assembler::i_type(opcode, width, registers[0], registers[1], rng_.below(64)));
  } else {
    const std::uint32_t legal = float_bits();
    code_.emit(legal ^ 1U << rng_.pick({12, 13, 14, 20, 21, 22, 24, 25, 26}));
  }
  float_arithmetic();
}

void Snippets::float_csr() {
  const unsigned number = rng_.pick({kFflags, kFflags, kFrm, kFcsr});
  if (rng_.one_in(2)) return code_.csr(kCsrSet, target(), rng_.one_in(3) ? kSstatus : number, 0);
  if (rng_.one_in(4)) {
    // Seldom off, which may last for the rest of the episode.
    const unsigned status = episode_.privilege == isa::kMachine ? rng_.pick({kMstatus, kSstatus}) : kSstatus;
    write_csr(kCsrClear, status, rng_.between(1, 3) * kStatusFs);
    if (!rng_.one_in(8)) write_csr(kCsrSet, status, rng_.between(1, 2) * kStatusFs);
    float_arithmetic();
    return code_.csr(kCsrSet, target(), status, 0);
  }
  const unsigned mode = rng_.below(rng_.one_in(8) ? 8 : 5);
  const std::uint64_t rest = rng_.bits();
  const CsrOp op = rng_.pick({kCsrWrite, kCsrWrite, kCsrWrite, kCsrClear});
  write_csr(op, number, number == kFrm ? (rest & ~7ULL) | mode : (rest & ~0xE0ULL) | mode << 5);
}

// Only code that is in the cache comes quickly enough for results to compete for the bus.
void Snippets::float_loop() {
  std::vector<Kind> kinds(12, &Snippets::float_arithmetic);
  for (const Kind kind :
       {&Snippets::float_constant, &Snippets::float_access, &Snippets::arithmetic, &Snippets::multiply}) {
    favour(kinds, kind, 1);
  }
  loop_over(kinds, 32);
}

}  // namespace vp::test
