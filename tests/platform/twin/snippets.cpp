#include "tests/platform/twin/snippets.h"

#include <array>
#include <utility>

#include "models/isa/instruction.h"
#include "tests/platform/twin/address_space.h"

namespace vp::test {
namespace {

constexpr unsigned kLoadReserved = 2;
constexpr unsigned kStoreConditional = 3;
constexpr unsigned kImmediateForm = 4;
/// Lines this far apart share a set of the data cache.
constexpr unsigned kSetStride = 2048;

bool is_writable(unsigned reg) {
  return reg == 0 || reg == 4 || reg == 7 || (reg > kOtherPointer && reg < kScratch) || reg >= isa::kF0;
}
bool is_pointer(unsigned reg) { return reg == kStack || reg == kPointer || reg == kOtherPointer; }

// The decoder under test only sorts random bits here. Where it is wrong, the RTL does something else with them.
bool only_computes(const isa::Instruction& instruction) {
  using enum isa::Unit;
  return instruction.op != isa::Op::kIllegal && is_writable(instruction.rd) &&
         (instruction.unit == kAlu || instruction.unit == kMultiplier || instruction.unit == kDivider ||
          instruction.unit == kFloat);
}
bool accesses_data(const isa::Instruction& instruction) {
  return (instruction.unit == isa::Unit::kLoad || instruction.unit == isa::Unit::kStore) &&
         is_pointer(instruction.rs1) && is_writable(instruction.rd);
}

}  // namespace

Snippets::Snippets(Assembler& code, Rng& rng, const Episode& episode) : code_(code), rng_(rng), episode_(episode) {
  simple_kinds_.assign(4, &Snippets::arithmetic);
  for (const Kind kind : {&Snippets::arithmetic, &Snippets::compressed, &Snippets::load, &Snippets::store}) {
    favour(simple_kinds_, kind, 12);
  }
  for (const Kind kind : {&Snippets::multiply, &Snippets::constant, &Snippets::indexed_access, &Snippets::skip}) {
    favour(simple_kinds_, kind, 5);
  }
  for (const Kind kind : {&Snippets::divide, &Snippets::atomic, &Snippets::any_word, &Snippets::system_instruction,
                          &Snippets::fence, &Snippets::plain_csr, &Snippets::mode_csr, &Snippets::computed_jump}) {
    favour(simple_kinds_, kind, 1);
  }
  if (episode.timed) favour(simple_kinds_, &Snippets::counter_csr, 1);
  if (episode.floats) {
    favour(simple_kinds_, &Snippets::float_arithmetic, 30);
    for (const Kind kind : {&Snippets::float_constant, &Snippets::float_access}) favour(simple_kinds_, kind, 8);
    for (const Kind kind : {&Snippets::float_word, &Snippets::float_csr}) favour(simple_kinds_, kind, 3);
  }

  body_kinds_ = simple_kinds_;
  if (episode.floats) favour(body_kinds_, &Snippets::float_loop, 6);
  for (const Kind kind : {&Snippets::move_pointer, &Snippets::call, &Snippets::loop}) favour(body_kinds_, kind, 4);
  for (const Kind kind : {&Snippets::sweep, &Snippets::change_code}) favour(body_kinds_, kind, 1);
  if (episode.timed) favour(body_kinds_, &Snippets::device, 1);
  if (episode.paged) favour(body_kinds_, &Snippets::change_translation, 2);
}

void Snippets::favour(std::vector<Kind>& kinds, Kind kind, unsigned weight) {
  kinds.insert(kinds.end(), weight * rng_.pick({0UL, 0UL, 1UL, 1UL, 4UL}), kind);
}

void Snippets::emit_some(const std::vector<Kind>& kinds, unsigned count) {
  while (count-- != 0) (this->*kinds[rng_.below(kinds.size())])();
}

// When the fetch of a word's second half faults, upstream's tval depends on stale bits of the instruction cache.
Address Snippets::entry_point() {
  if (!episode_.timed) code_.align(4);
  return code_.here();
}

Address Snippets::emit_leaf(unsigned link) {
  const Address start = entry_point();
  emit_some(simple_kinds_, rng_.below(8));
  emit_return(link);
  return start;
}

void Snippets::emit_functions() {
  if (rng_.one_in(2)) {
    // An instruction may then lie in two pages.
    const Address before_end = Address{2} * rng_.between(1, 16);
    while ((code_.here() + before_end) % kPageBytes != 0) code_.emit(kCompressedNop);
  }
  functions_.push_back(emit_leaf(kResume));
  const Address innermost = emit_leaf(kInnerLink);
  const Address inner = entry_point();
  code_.op_imm(kAdd, kSavedLink, kInnerLink, 0);
  code_.jump(kInnerLink, innermost);
  code_.op_imm(kAdd, kInnerLink, kSavedLink, 0);
  emit_leaf(kInnerLink);
  for (const Address callee : {innermost, inner}) {
    functions_.push_back(entry_point());
    emit_some(simple_kinds_, rng_.below(3));
    code_.jump(kInnerLink, callee);
    emit_leaf(kResume);
  }
}

void Snippets::emit_body(unsigned snippets) {
  for (const unsigned reg : {kStack, kPointer, kOtherPointer}) aim(reg);
  emit_some(body_kinds_, snippets);
}

// Few registers, and often the last result, so that hazards are common.
unsigned Snippets::source() {
  if (rng_.one_in(3)) return last_target_;
  return rng_.one_in(3) ? rng_.below(32) : rng_.between(10, 15);
}

unsigned Snippets::target() {
  unsigned reg = source();
  while (!is_writable(reg)) reg = source();
  return last_target_ = reg;
}

unsigned Snippets::temporary() {
  unsigned reg = target();
  while (reg == 0) reg = target();
  return reg;
}

unsigned Snippets::pointer() { return rng_.pick({kStack, kPointer, kOtherPointer}); }

std::uint32_t Snippets::arithmetic_bits() {
  using namespace isa;
  const bool word = rng_.one_in(3);
  const unsigned funct3 = word ? rng_.pick({0, 1, 5}) : rng_.below(8);
  const unsigned funct7 = (funct3 == 0 || funct3 == 5) && rng_.one_in(2) ? 0x20 : 0;
  const unsigned rs1 = source();
  const unsigned rs2 = source();
  const unsigned rd = target();
  const auto imm = static_cast<std::uint32_t>(rng_.operand());
  if (rng_.one_in(12)) return (imm & ~0xFFFU) | rd << 7 | rng_.pick({kOpcodeLui, kOpcodeAuipc});
  if (rng_.one_in(2)) return Assembler::r_type(word ? kOpcodeOp32 : kOpcodeOp, funct3, funct7, rd, rs1, rs2);
  return Assembler::i_type(word ? kOpcodeOpImm32 : kOpcodeOpImm, funct3, rd, rs1,
                           funct3 % 4 == 1 ? funct7 << 5 | imm % (word ? 32 : 64) : imm);
}

void Snippets::arithmetic() { code_.emit(arithmetic_bits()); }

void Snippets::multiply() {
  const bool word = rng_.one_in(5);
  const std::array registers = {source(), source(), target()};
  code_.emit(Assembler::r_type(word ? isa::kOpcodeOp32 : isa::kOpcodeOp, word ? 0 : rng_.below(4), 1, registers[2],
                               registers[0], registers[1]));
}

void Snippets::divide() {
  std::array registers = {source(), source(), target()};
  if (rng_.one_in(2)) {
    for (const unsigned operand : {0, 1}) {
      registers[operand] = temporary();
      code_.constant(registers[operand], rng_.operand());
    }
  }
  const unsigned opcode = rng_.pick({isa::kOpcodeOp, isa::kOpcodeOp32});
  code_.emit(Assembler::r_type(opcode, rng_.between(4, 7), 1, registers[2], registers[0], registers[1]));
}

void Snippets::constant() {
  const unsigned rd = target();
  code_.constant(rd, rng_.operand());
}

std::uint32_t Snippets::compressed_bits(bool may_trap) {
  constexpr std::uint32_t kMovesStackMask = 0xEF83;
  constexpr std::uint32_t kMovesStack = 0x6101;
  for (;;) {
    const std::uint32_t bits = rng_.below(1 << 16);
    if (bits % 4 == 3) continue;
    const isa::Instruction instruction = isa::decode(bits, isa::Isa::kRv64Gc);
    const bool illegal = instruction.op == isa::Op::kIllegal;
    if (only_computes(instruction) || (!illegal && (bits & kMovesStackMask) == kMovesStack)) return bits;
    if (may_trap && (illegal ? rng_.one_in(24) : accesses_data(instruction))) return bits;
  }
}

// A handler skips 4 bytes, so a compressed instruction that may trap is followed by another.
void Snippets::compressed() {
  const unsigned risky = rng_.below(4);
  for (unsigned left = risky; left != 0; --left) code_.emit(compressed_bits(true));
  code_.emit(compressed_bits(false));
}

unsigned Snippets::any_offset(unsigned width) {
  const unsigned bytes = episode_.data_faults && rng_.one_in(40) ? 1 : 1U << width;
  return rng_.below(rng_.pick({16, 16, 64, 4096})) / bytes * bytes;
}

void Snippets::access(unsigned base, bool stores) {
  const unsigned funct3 = rng_.below(stores ? 4 : 7);
  const unsigned offset = any_offset(funct3 % 4);
  stores ? code_.store(funct3, source(), base, offset) : code_.load(funct3, target(), base, offset);
}

void Snippets::load() { access(pointer(), false); }
void Snippets::store() { access(pointer(), true); }

void Snippets::indexed_access() {
  const unsigned index = source();
  const unsigned base = temporary();
  code_.op_imm(kAnd, base, index, rng_.pick({0x18, 0x3F8}));
  code_.op(kAdd, base, base, pointer());
  access(base, rng_.one_in(3));
}

void Snippets::atomic() {
  unsigned base = pointer();
  if (rng_.one_in(4)) {
    const unsigned from = std::exchange(base, temporary());
    code_.op_imm(kAdd, base, from, episode_.data_faults ? rng_.pick({4, 4, 8, 8, 2, 1}) : 8);
  }
  const unsigned width = rng_.pick({kFullWord, kDoubleWord});
  const auto emit = [&](unsigned funct5) {
    const unsigned rs2 = funct5 == kLoadReserved ? 0 : source();
    unsigned rd = target();
    if (rd == base) rd = 0;
    code_.emit(Assembler::r_type(isa::kOpcodeAmo, width, funct5 << 2 | rng_.below(4), rd, base, rs2));
  };
  if (!rng_.one_in(3)) return emit(rng_.one_in(4) ? rng_.between(1, 3) : 4 * rng_.below(8));
  emit(kLoadReserved);
  if (rng_.one_in(3)) code_.store(width, source(), base, rng_.pick({0, 8}));
  emit(kStoreConditional);
}

// Often with a register that is being written already, for which an instruction that traps does not wait.
void Snippets::any_word() {
  const unsigned rd = target();
  for (;;) {
    auto bits = static_cast<std::uint32_t>(rng_.bits()) | 3;
    if (rng_.one_in(2)) bits = bits % (1U << 25) | rng_.pick({0U, 1U, 0x20U, 4U, 8U, 9U, 0x18U}) << 25;
    if (rng_.one_in(8)) bits = rng_.pick({kEcall, kEbreak, kMret, kWfi, kSfenceVma}) ^ 1U << rng_.between(7, 31);
    if (rng_.one_in(2)) bits = (bits & ~0xF80U) | rd << 7;
    const isa::Instruction instruction = isa::decode(bits, isa::Isa::kRv64Gc);
    if (instruction.op == isa::Op::kIllegal || only_computes(instruction) ||
        (instruction.op == isa::Op::kFence && rng_.one_in(4))) {
      return code_.emit(bits);
    }
  }
}

void Snippets::system_instruction() {
  if (episode_.interrupts && rng_.one_in(3)) return code_.emit(kWfi);
  if (episode_.privilege != isa::kMachine && rng_.one_in(5)) return code_.emit(kMret);
  const bool sret_traps = episode_.privilege == (episode_.traps_sret ? isa::kSupervisor : isa::kUser);
  if (sret_traps && rng_.one_in(4)) return code_.emit(kSret);
  const Word word = rng_.pick({kEcall, kEbreak, kCompressedEbreak});
  code_.emit(word);
  if (word == kCompressedEbreak) code_.emit(compressed_bits(false));
}

void Snippets::fence() { code_.emit(rng_.one_in(8) ? kFenceI : kFence); }

void Snippets::plain_csr() {
  const unsigned rs1 = source();
  const unsigned rd = target();
  if (rng_.one_in(2)) {
    // Any number near one that exists, if its value does not depend on time.
    const unsigned near = rng_.pick({0x0, 0x100, 0x140, 0x180, 0x300, 0x320, 0x340, 0x3A0, 0x3B0, 0x3B8, 0x700, 0x7A0,
                                     0x7B0, 0x800, 0xF10, static_cast<int>(rng_.below(kMcycle - 8))});
    return code_.csr(rng_.pick({kCsrSet, kCsrClear}), rd, near + rng_.below(8), 0);
  }
  const unsigned number = rng_.pick({kSscratch, kSscratch, kSepc, kScause, kStval, kScounteren, kMscratch, kMepc,
                                     kMcause, kMtval, kMcounteren, kMisa, kMhartid});
  const unsigned op = rng_.between(kCsrWrite, kCsrClear);
  code_.csr(op + rng_.below(2) * kImmediateForm, rd, number, rs1);
}

void Snippets::write_csr(CsrOp op, unsigned number, std::uint64_t value) {
  const unsigned reg = temporary();
  code_.constant(reg, value);
  code_.csr(op, target(), number, reg);
}

void Snippets::mode_csr() {
  const CsrOp op = rng_.pick({kCsrSet, kCsrClear});
  const bool machine = episode_.privilege == isa::kMachine && !rng_.one_in(4);
  if (episode_.interrupts && rng_.one_in(2)) {
    // The machine's timer stays enabled, since it ends every `wfi`.
    constexpr std::uint64_t kTimer = 1 << 7;
    const unsigned number = machine ? rng_.pick({kMie, kMip}) : rng_.pick({kSie, kSip});
    return write_csr(op, number, rng_.below(1 << 12) & ~kTimer);
  }
  if (episode_.timed && machine && rng_.one_in(4)) return write_csr(op, rng_.pick({kIcacheOn, kDcacheOn}), 1);
  if (episode_.timed && machine && episode_.borrows_privilege && rng_.one_in(2)) {
    // The rights of the entries that guard data, with no fence before the next access.
    write_csr(op, kPmpcfg0, rng_.bits() & 0x03030303);
    return access(pointer(), rng_.one_in(2));
  }
  std::uint64_t bits = kStatusSie | kStatusMie | kStatusTvm | kStatusTw | (episode_.data_faults ? kStatusSum : 0);
  // Upstream looks at MXR in the walk, and not on a hit in the TLB.
  if (episode_.timed) bits |= kStatusMxr;
  if (episode_.borrows_privilege) bits |= kStatusMpp;
  write_csr(op, machine ? kMstatus : kSstatus, rng_.bits() & bits);
}

void Snippets::counter_csr() {
  const unsigned first = episode_.privilege == isa::kMachine ? rng_.pick({kMcycle, kMcycle, kCycle}) : kCycle;
  const unsigned number = first + rng_.below(rng_.pick({3, 17, 32}));
  if (rng_.one_in(4)) return write_csr(rng_.pick({kCsrWrite, kCsrSet, kCsrClear}), number, rng_.operand());
  code_.csr(kCsrSet, target(), number, 0);
}

void Snippets::skip() {
  if (depth_ == 2) return arithmetic();
  const unsigned rs1 = source();
  const unsigned rs2 = source();
  const unsigned condition = rng_.pick({0, 1, 4, 5, 6, 7});
  // Few enough instructions for the reach of a compressed branch.
  const auto few = [this] { emit_some({&Snippets::arithmetic, &Snippets::compressed}, rng_.below(4)); };
  ++depth_;
  if (rng_.one_in(2)) {
    code_.branch_over(condition, rs1, rs2, [this] { emit_some(simple_kinds_, rng_.below(4)); });
  } else if (!rng_.one_in(3)) {
    code_.over([=](std::uint32_t by) { return Assembler::compressed_branch_bits(condition < 4, rs1, by); }, few);
  } else if (rng_.one_in(2)) {
    code_.over(Assembler::compressed_jump_bits, few);
  } else {
    code_.over([link = target()](std::uint32_t by) { return Assembler::jump_bits(link, by); }, few);
  }
  --depth_;
}

void Snippets::jump_register(unsigned link, unsigned base) {
  constexpr std::uint32_t kCompressedJump = 0x8002;
  if (link <= kResume && rng_.one_in(2)) return code_.emit(kCompressedJump | link << 12 | base << 7);
  code_.jump_register(link, base, rng_.below(2));
}

void Snippets::emit_return(unsigned link) { jump_register(rng_.one_in(8) ? target() : 0, link); }

void Snippets::computed_jump() {
  const unsigned index = source();
  const unsigned base = rng_.between(10, 12);
  const unsigned offset = rng_.between(13, 15);
  code_.op_imm(kAnd, offset, index, 12);
  code_.address(base, code_.here() + 16);
  code_.op(kAdd, base, base, offset);
  code_.jump_register(rng_.one_in(2) ? 0 : target(), base);
  for (unsigned entry = 0; entry < 3; ++entry) arithmetic();
}

void Snippets::aim(unsigned reg) {
  if (reg != kStack && (episode_.data_faults || !episode_.translates_data()) && rng_.one_in(8))
    return code_.constant(reg, kUncachedData + kPageBytes + Address{8} * rng_.below(4));
  // A few lines that all harts want, one set, or anywhere.
  const unsigned offset = rng_.pick({8 * rng_.below(8), kSetStride * rng_.below(12), 8 * rng_.below(kDataBytes / 8)});
  const Address view = episode_.data_faults ? risky_data_view(rng_) : gigapage_view(episode_.privilege == isa::kUser);
  code_.constant(reg, kData + offset + (episode_.translates_data() ? view : 0));
}

void Snippets::move_pointer() { aim(pointer()); }

// More lines than a set has ways, or more pages than a TLB has entries.
void Snippets::sweep() {
  const unsigned step = temporary();
  aim(kStack);
  code_.constant(step, rng_.pick<Address>({kSetStride, kPageBytes}));
  for (unsigned left = rng_.between(4, 20); left != 0; --left) {
    if (rng_.one_in(2)) {
      code_.store(kDoubleWord, source(), kStack);
    } else {
      code_.load(kDoubleWord, step == 4 ? 7 : 4, kStack);
    }
    code_.op(kAdd, kStack, kStack, step);
  }
}

void Snippets::call() {
  const Address function = functions_[rng_.below(functions_.size())];
  if (rng_.one_in(2)) return code_.jump(kResume, function);
  // A jump through one link register to the other is a return and a call in one.
  const unsigned base = rng_.one_in(6) ? rng_.pick({kResume, kInnerLink}) : temporary();
  if (rng_.one_in(4)) {
    code_.constant(base, rng_.pick({episode_.uncached_function, episode_.uncached_function, Address{VP_CLINT_BASE}}));
  } else if (episode_.translates_fetches() && rng_.one_in(2)) {
    code_.constant(base, function + risky_code_view(rng_));
  } else {
    code_.address(base, function);
  }
  jump_register(kResume, base);
}

void Snippets::loop() { loop_over(body_kinds_, 12); }

void Snippets::loop_over(const std::vector<Kind>& kinds, unsigned most_snippets) {
  if (std::exchange(in_loop_, true)) return arithmetic();
  code_.constant(kRounds, rng_.between(2, 5));
  const Address start = code_.here();
  emit_some(kinds, rng_.below(most_snippets));
  code_.op_imm(kAdd, kRounds, kRounds, -1);
  code_.emit(Assembler::branch_bits(kUnequal, kRounds, 0, start - code_.here()));
  in_loop_ = false;
}

void Snippets::device() {
  const unsigned base = rng_.between(10, 12);
  const unsigned value = rng_.between(13, 15);
  if (rng_.one_in(3)) {
    code_.constant(base, rng_.pick({VP_CLINT_BASE + VP_CLINT_MTIME, VP_EVU_BASE, VP_UART_BASE + VP_UART_LSR}));
    return code_.load(kFullWord, value, base);
  }
  // Other codes for an EVU, a software interrupt for any hart, or the UART's interrupt.
  const unsigned hart = rng_.below(VP_NUM_CORES);
  const auto [address, word] = rng_.pick<std::pair<Address, unsigned>>(
      {{VP_EVU_BASE + hart * VP_EVU_STRIDE + 4 * rng_.below(VP_EVU_NUM_SLOTS), rng_.below(32)},
       {VP_CLINT_BASE + VP_CLINT_MSIP + 4 * hart, 1},
       {VP_UART_BASE + VP_UART_IER, 2}});
  code_.constant(base, address);
  code_.constant(value, word);
  code_.store(kFullWord, value, base);
}

void Snippets::change_code() {
  const unsigned base = rng_.between(10, 12);
  const unsigned bits = rng_.between(13, 15);
  code_.constant(bits, arithmetic_bits());
  code_.align(4);
  code_.address(base, code_.here() + 16);
  code_.store(kFullWord, bits, base);
  code_.emit(episode_.timed && rng_.one_in(2) ? kFence : kFenceI);
  arithmetic();
}

void Snippets::change_translation() {
  const unsigned first = rng_.between(10, 12);
  const unsigned second = rng_.between(13, 15);
  if (episode_.timed && rng_.one_in(3)) {
    const Address entry = kDataTable + 8 * (kData % kMegapageBytes / kPageBytes + rng_.below(8));
    code_.constant(first, entry + (episode_.translates_data() ? gigapage_view(episode_.privilege == isa::kUser) : 0));
    code_.constant(second, rng_.pick({0xDFU, 0xDFU, rng_.below(256)}));
    return code_.store(kByte, second, first);
  }
  if (rng_.one_in(4)) return write_csr(rng_.pick({kCsrSet, kCsrClear}), kSatp, 1ULL << 44);
  code_.constant(second, rng_.below(4));
  code_.address(first, code_.here());
  if (rng_.one_in(3)) code_.csr(kCsrWrite, rng_.pick({first, second}), kSscratch, pointer());
  code_.emit(kSfenceVma | rng_.pick({0U, first, pointer()}) << 15 | rng_.pick({0U, second}) << 20);
}

}  // namespace vp::test
