#include "models/isa/disassemble.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <initializer_list>

#include "models/isa/encoding.h"

namespace vp::isa {
namespace {

// clang-format off
constexpr auto kRegisterNames = std::to_array<std::string_view>({
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
    "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
    "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5",
    "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
});

/// By Op. Those of loads, stores and atomics lack their width. A "?" stands for a floating-point format.
constexpr auto kMnemonics = std::to_array<std::string_view>({
    "add", "sub", "slt", "sltu", "xor", "or", "and", "sll", "srl", "sra", "addw", "subw", "sllw", "srlw", "sraw", "auipc",
    "mul", "mulh", "mulhsu", "mulhu", "mulw",
    "div", "divu", "rem", "remu", "divw", "divuw", "remw", "remuw",
    "beq", "bne", "blt", "bge", "bltu", "bgeu", "jal", "jalr",
    "l", "l", "s",
    "lr", "sc",
    "amoswap", "amoadd", "amoxor", "amoand", "amoor", "amomin", "amomax", "amominu", "amomaxu",
    "fadd.?", "fsub.?", "fmul.?", "fmadd.?", "fmsub.?", "fnmsub.?", "fnmadd.?", "fdiv.?", "fsqrt.?",
    "fcvt.?", "fcvt.w.?", "fcvt.wu.?", "fcvt.l.?", "fcvt.lu.?", "fcvt.?.w", "fcvt.?.wu", "fcvt.?.l", "fcvt.?.lu",
    "fsgnj.?", "fsgnjn.?", "fsgnjx.?", "fmin.?", "fmax.?", "fle.?", "flt.?", "feq.?", "fmv.x.?", "fclass.?", "fmv.?.x",
    "csrr", "csrw", "csrs", "csrc",
    "fence", "fence.i", "sfence.vma", "ecall", "ebreak", "mret", "sret", "wfi",
    "cnt.rd", "cnt.wr", "cnt.wfp", "cnt.wfo",
    ".insn",
});
// clang-format on
static_assert(kMnemonics.size() == static_cast<std::size_t>(Op::kIllegal) + 1);

class Disassembler {
 public:
  Disassembler(std::uint32_t word, std::uint64_t pc, Isa isa)
      : decoded_(decode(word, isa)),
        word_(decoded_.compressed() ? expand(decoded_.bits, isa) : word),
        target_((pc + decoded_.imm) & (isa == Isa::kRv64Gc ? ~0ULL : ~0U)) {}

  std::string text() const {
    if (op_ == Op::kIllegal) return fmt::format("{} {:#0{}x}", name_, decoded_.bits, 2 + 2 * decoded_.length());
    if (decoded_.is_conditional_branch()) return branch();
    if (decoded_.is_csr_access()) return csr_access();
    if (decoded_.unit == Unit::kFloat) return float_operation();
    if (decoded_.is_float())
      return line(fmt::format("f{}{}", name_, width()), {op_ == Op::kLoad ? rd_ : rs2_, address()});
    switch (field(word_, 6, 0)) {
      case kOpcodeLui:
      case kOpcodeAuipc:
        return line(op_ == Op::kAuipc ? name_ : "lui", {rd_, hex(word_ >> 12)});
      case kOpcodeOpImm:
      case kOpcodeOpImm32:
        return with_immediate();
      case kOpcodeOp:
      case kOpcodeOp32:
        return with_registers();
      case kOpcodeJal:
        if (decoded_.rd > kLink) return line(name_, {rd_, hex(target_)});
        return line(decoded_.rd == kLink ? name_ : "j", {hex(target_)});
      case kOpcodeJalr:
        return jump_to_register();
      case kOpcodeLoad:
        return line(fmt::format("{}{}{}", name_, width(), op_ == Op::kLoadUnsigned ? "u" : ""), {rd_, address()});
      case kOpcodeStore:
        return line(fmt::format("{}{}", name_, width()), {rs2_, address()});
      case kOpcodeAmo:
        return atomic();
      case kOpcodeCounter:
        if (op_ == Op::kCounterWrite) return line(name_, {rs2_, address()});
        return decoded_.rs2 == 0 ? line(name_, {rd_, rs1_}) : line(name_, {rd_, rs1_, rs2_});
      default:
        return system();
    }
  }

 private:
  static constexpr unsigned kLink = 1;

  static std::string line(std::string_view mnemonic, std::initializer_list<std::string_view> operands) {
    return fmt::format("{} {}", mnemonic, fmt::join(operands, ","));
  }
  static std::string hex(std::uint64_t number) { return fmt::format("{:#x}", number); }
  char width() const { return "bhwd"[std::countr_zero(decoded_.bytes)]; }
  std::string address() const { return fmt::format("{}({})", decoded_.imm, rs1_); }

  std::string with_immediate() const {
    const std::int32_t imm = decoded_.imm;
    if (op_ == Op::kAdd && decoded_.rs1 == 0) {
      return decoded_.rd == 0 && imm == 0 ? "nop" : line("li", {rd_, fmt::to_string(imm)});
    }
    if (op_ == Op::kAdd && imm == 0) return line("mv", {rd_, rs1_});
    if (op_ == Op::kAddw && imm == 0) return line("sext.w", {rd_, rs1_});
    if (op_ == Op::kAnd && imm == 0xFF) return line("zext.b", {rd_, rs1_});
    if (op_ == Op::kXor && imm == -1) return line("not", {rd_, rs1_});
    if (op_ == Op::kSltu && imm == 1) return line("seqz", {rd_, rs1_});
    // The "i" comes before a suffix: addiw, sltiu.
    const std::string mnemonic = std::string(name_).insert(std::min<std::size_t>(name_.size(), 3), "i");
    const bool shifts = field(word_, 13, 12) == 1;
    return line(mnemonic, {rd_, rs1_, shifts ? hex(field(word_, 25, 20)) : fmt::to_string(imm)});
  }

  std::string with_registers() const {
    if (op_ == Op::kSlt && decoded_.rs2 == 0) return line("sltz", {rd_, rs1_});
    if (decoded_.rs1 == 0) {
      if (op_ == Op::kAdd) return line("mv", {rd_, rs2_});
      if (op_ == Op::kSub) return line("neg", {rd_, rs2_});
      if (op_ == Op::kSubw) return line("negw", {rd_, rs2_});
      if (op_ == Op::kSlt) return line("sgtz", {rd_, rs2_});
      if (op_ == Op::kSltu) return line("snez", {rd_, rs2_});
    }
    return line(name_, {rd_, rs1_, rs2_});
  }

  std::string branch() const {
    const std::string target = hex(target_);
    if (op_ == Op::kBge && decoded_.rs1 == 0) return line("blez", {rs2_, target});
    if (op_ <= Op::kBge && decoded_.rs2 == 0) return line(fmt::format("{}z", name_), {rs1_, target});
    if (op_ == Op::kBlt && decoded_.rs1 == 0) return line("bgtz", {rs2_, target});
    return line(name_, {rs1_, rs2_, target});
  }

  std::string jump_to_register() const {
    if (decoded_.rd == 0 && decoded_.rs1 == kLink && decoded_.imm == 0) return "ret";
    const std::string target = decoded_.imm == 0 ? std::string(rs1_) : address();
    if (decoded_.rd > kLink) return line(name_, {rd_, target});
    return line(decoded_.rd == kLink ? name_ : "jr", {target});
  }

  std::string atomic() const {
    constexpr std::array kOrderings = {"", ".rl", ".aq", ".aqrl"};
    const std::string mnemonic = fmt::format("{}.{}{}", name_, width(), kOrderings[field(word_, 26, 25)]);
    const std::string place = fmt::format("({})", rs1_);
    return op_ == Op::kLoadReserved ? line(mnemonic, {rd_, place}) : line(mnemonic, {rd_, rs2_, place});
  }

  std::string float_operation() const {
    constexpr std::array kRoundings = {",rne", ",rtz", ",rdn", ",rup", ",rmm", "", "", ""};
    constexpr std::array kSignAliases = {"fmv.?", "fneg.?", "fabs.?"};
    const bool is_double = decoded_.bytes == 8;
    const bool aliased = op_ >= Op::kFsgnj && op_ <= Op::kFsgnjx && decoded_.rs1 == decoded_.rs2;
    const bool moves = op_ == Op::kFmvToInteger || op_ == Op::kFmvFromInteger;
    std::string mnemonic(aliased ? kSignAliases[field(word_, 14, 12)] : name_);
    mnemonic[mnemonic.find('?')] = is_double ? 'd' : moves ? 'w' : 's';
    if (op_ == Op::kFcvtFormat) mnemonic += is_double ? ".s" : ".d";

    std::string text = line(mnemonic, {rd_, rs1_});
    if (decoded_.rs2 != 0 && !aliased) text += fmt::format(",{}", rs2_);
    if (decoded_.is_fused()) text += fmt::format(",{}", register_name(decoded_.rs3()));
    const bool exact = is_double && (op_ == Op::kFcvtFormat || op_ == Op::kFcvtFromW || op_ == Op::kFcvtFromWu);
    return decoded_.has_rounding() && !exact ? text + kRoundings[field(word_, 14, 12)] : text;
  }

  std::string csr_access() const {
    const std::string csr = csr_name(decoded_.imm);
    const bool immediate = field(word_, 14, 14) != 0;
    const char action = " wsc"[field(word_, 13, 12)];
    if (op_ == Op::kCsrRead && action == 's' && !immediate) return line(name_, {rd_, csr});
    const std::string source = immediate ? fmt::to_string(field(word_, 19, 15)) : std::string(rs1_);
    const std::string mnemonic = fmt::format("csr{}{}{}", decoded_.rd != 0 ? "r" : "", action, immediate ? "i" : "");
    return decoded_.rd != 0 ? line(mnemonic, {rd_, csr, source}) : line(mnemonic, {csr, source});
  }

  static std::string fence_set(unsigned bits) {
    std::string set;
    for (unsigned index = 0; index < 4; ++index) {
      if ((bits >> (3 - index) & 1) != 0) set += "iorw"[index];
    }
    return set.empty() ? "0" : set;
  }

  std::string system() const {
    constexpr std::uint32_t kFenceTso = 0x8330000F;
    if (word_ == kFenceTso) return "fence.tso";
    if (op_ == Op::kFence && field(word_, 27, 20) != 0xFF) {
      return line(name_, {fence_set(field(word_, 27, 24)), fence_set(field(word_, 23, 20))});
    }
    if (decoded_.rs2 != 0) return line(name_, {rs1_, rs2_});
    return decoded_.rs1 != 0 ? line(name_, {rs1_}) : std::string(name_);
  }

  Instruction decoded_;
  std::uint32_t word_;
  std::uint64_t target_;
  Op op_ = decoded_.op;
  std::string_view name_ = kMnemonics[static_cast<unsigned>(op_)];
  std::string_view rd_ = register_name(decoded_.rd);
  std::string_view rs1_ = register_name(decoded_.rs1);
  std::string_view rs2_ = register_name(decoded_.rs2);
};

}  // namespace

std::string disassemble(std::uint32_t word, std::uint64_t pc, Isa isa) { return Disassembler(word, pc, isa).text(); }

std::string_view register_name(unsigned index) { return kRegisterNames.at(index); }

}  // namespace vp::isa
