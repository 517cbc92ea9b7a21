// The disassembler against GNU objdump.
#include "models/isa/disassemble.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>
#include <set>

#include "common/text.h"
#include "models/isa/encoding.h"
#include "platform/guest/compiler.h"
#include "tests/platform/sim/guest_run.h"
#include "tests/support/float_cases.h"

namespace vp::test {
namespace {

using isa::Isa;

struct Listed {
  std::uint64_t pc = 0;
  std::uint32_t word = 0;
  std::string mnemonic;
  std::vector<std::string> operands;

  std::string text() const { return std::string(trim(fmt::format("{} {}", mnemonic, fmt::join(operands, ",")))); }
};

/// Compiles or assembles `input`, and lists all of its code.
std::vector<Listed> objdump(Isa isa, const std::string& input) {
  const ScratchFolder folder;
  const std::string command = fmt::format(
      "{0} {3} {1} -o '{2}/elf' && riscv64-unknown-elf-objdump -d -z -M priv-spec=1.11 '{2}/elf' > '{2}/listing'",
      compiler_command(isa == Isa::kRv64Gc ? Processor::kCore : Processor::kPe), input, folder.path().string(),
      isa == Isa::kRv64Gc ? "-march=rv64imafdc -mabi=lp64d" : "");
  EXPECT_EQ(std::system(command.c_str()), 0) << command;
  std::vector<Listed> listing;
  std::ifstream file(folder.path() / "listing");
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string_view> cells = split(line, '\t');
    if (cells.size() < 3) continue;
    Listed& listed = listing.emplace_back();
    listed.pc = std::stoull(std::string(cells[0]), nullptr, 16);
    listed.word = std::stoul(std::string(cells[1]), nullptr, 16);
    listed.mnemonic = cells[2];
    if (cells.size() == 3) continue;
    for (const std::string_view operand : split(cells[3].substr(0, cells[3].find(' ')), ',')) {
      listed.operands.emplace_back(operand);
    }
  }
  return listing;
}

/// Where the two differ on purpose. Some versions of objdump leave the "i" out of an immediate form.
std::string in_our_style(Listed listed, const isa::Instruction& decoded) {
  static const std::set<std::string> without_i = {"add",  "addw", "and",   "or",    "xor",  "sll",
                                                  "sllw", "srl",  "srlw",  "sra",   "sraw", "csrw",
                                                  "csrs", "csrc", "csrrw", "csrrs", "csrrc"};
  std::vector<std::string>& operands = listed.operands;
  if (without_i.contains(listed.mnemonic) && std::isalpha(operands.back().front()) == 0) {
    listed.mnemonic.insert(
        decoded.is_csr_access() ? listed.mnemonic.size() : std::min<std::size_t>(listed.mnemonic.size(), 3), "i");
  }
  if (decoded.unit == isa::Unit::kBranch && decoded.op != isa::Op::kJalr) operands.back().insert(0, "0x");
  if (listed.mnemonic == "add" && operands[1] == "zero") return fmt::format("mv {},{}", operands[0], operands[2]);
  if (listed.mnemonic.starts_with("rd")) return fmt::format("csrr {},{}", operands[0], listed.mnemonic.substr(2));
  if (decoded.is_csr_access() && listed.mnemonic.starts_with("f")) {
    // Aliases such as frflags and fsrmi.
    const std::string csr = listed.mnemonic.substr(2, 2) == "rm" ? "frm"
                            : listed.mnemonic[2] == 'c'          ? "fcsr"
                                                                 : "fflags";
    const bool has_rd = decoded.rd != 0 || listed.mnemonic[1] == 'r';
    if (!has_rd && operands.size() == 2) operands.erase(operands.begin());
    operands.insert(operands.begin() + (has_rd ? 1 : 0), csr);
    listed.mnemonic = listed.mnemonic[1] == 'r'
                          ? "csrr"
                          : fmt::format("csr{}w{}", has_rd ? "r" : "", listed.mnemonic.ends_with("i") ? "i" : "");
  }
  // Only the CSRs of these processors have names.
  if (decoded.is_csr_access() && isa::csr_name(decoded.imm).starts_with("0x")) {
    operands.at(listed.mnemonic.starts_with("csrr") ? 1 : 0) = fmt::format("{:#x}", decoded.imm);
  }
  return listed.text();
}

/// The hardware executes them, as the ISA asks, but objdump has no text for them or one of its own.
bool is_hint_or_reserved(const Listed& listed, const isa::Instruction& decoded) {
  if (decoded.op == isa::Op::kFence || decoded.op == isa::Op::kFenceI) {
    return listed.mnemonic.starts_with(".") || listed.text().find("unknown") != std::string::npos;
  }
  // A rounding mode in a conversion that is exact.
  if (decoded.bytes == 8 && decoded.rounding() != isa::Rounding::kNearestEven &&
      (decoded.op == isa::Op::kFcvtFormat || decoded.op == isa::Op::kFcvtFromW || decoded.op == isa::Op::kFcvtFromWu)) {
    return true;
  }
  return decoded.compressed() && decoded.unit == isa::Unit::kAlu && decoded.bits != 1 &&
         (decoded.rd == 0 || listed.mnemonic.starts_with("c.") || (decoded.bits & 0xF07F) == 1);
}

/// objdump accepts them for any RV32 processor.
bool is_beyond_the_pe(const Listed& listed) {
  const bool shifts =
      listed.mnemonic.starts_with("sll") || listed.mnemonic.starts_with("srl") || listed.mnemonic.starts_with("sra");
  return listed.mnemonic == "sfence.vma" || listed.mnemonic == "sret" ||
         (shifts && std::strtoul(listed.operands.back().c_str(), nullptr, 0) >= 32);
}

/// Returns the mnemonics that were compared.
std::set<std::string> expect_same_text(Isa isa, const std::vector<Listed>& listing) {
  std::set<std::string> mnemonics;
  unsigned mismatches = 0;
  for (const Listed& listed : listing) {
    const isa::Instruction decoded = isa::decode(listed.word, isa);
    if (decoded.unit == isa::Unit::kCounter || is_hint_or_reserved(listed, decoded)) continue;
    const std::string ours = isa::disassemble(listed.word, listed.pc, isa);
    const bool illegal = listed.mnemonic.starts_with(".") || listed.mnemonic == "unimp" ||
                         listed.text().ends_with(",unknown") || (isa != Isa::kRv64Gc && is_beyond_the_pe(listed));
    const std::string expected = illegal ? fmt::format(".insn {:#0{}x}", listed.word, decoded.compressed() ? 6 : 10)
                                         : in_our_style(listed, decoded);
    if (ours != expected) {
      ADD_FAILURE() << fmt::format("{:#x} is '{}', and '{}' to objdump", listed.word, ours, listed.text());
      if (++mismatches == 40) break;
    }
    mnemonics.insert(ours.substr(0, ours.find(' ')));
  }
  return mnemonics;
}

/// Aliases need small or equal fields, which uniform words would hardly have.
std::uint32_t random_word(std::mt19937& random) {
  using namespace isa;
  constexpr std::array kOpcodes = {
      kOpcodeLoad,   kOpcodeMiscMem, kOpcodeOpImm, kOpcodeAuipc,  kOpcodeOpImm32, kOpcodeStore, kOpcodeAmo,
      kOpcodeOp,     kOpcodeLui,     kOpcodeOp32,  kOpcodeBranch, kOpcodeJalr,    kOpcodeJal,   kOpcodeSystem,
      kOpcodeLoadFp, kOpcodeStoreFp, kOpcodeMadd,  kOpcodeMsub,   kOpcodeNmsub,   kOpcodeNmadd, kOpcodeOpFp};
  constexpr std::array<std::uint32_t, 8> kTops = {0, 1, 0xFF, 0xFFF, 0x020, 0x400, 0x300, 0x120};
  const auto index = [&]() -> std::uint32_t { return random() % (random() % 2 == 0 ? 2 : 32); };
  std::uint32_t top = random() % 2 == 0 ? kTops[random() % kTops.size()] : random() % 4096;
  if (random() % 2 == 0) top = (top & ~31U) | index();
  const std::uint32_t rs1 = index();
  const std::uint32_t funct3 = random() % 8;
  const std::uint32_t rd = index();
  return top << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | kOpcodes[random() % kOpcodes.size()];
}

std::set<std::string> compare_words(Isa isa) {
  std::mt19937 random(8);
  std::string source = ".globl _start\n_start: ecall; ebreak; mret; wfi; fence; fence.tso; fence.i\n";
  for (unsigned count = 0; count < 20'000; ++count) source += fmt::format(".insn 4, {:#x}\n", random_word(random));
  for (unsigned count = 0; count < 10'000; ++count) {
    const std::uint32_t bits = random() % 0x4000 << 2;
    source += fmt::format(".insn 2, {:#x}\n", bits | random() % 3);
  }
  Rng rng(8);
  for (unsigned count = 0; count < 6'000; ++count) {
    const FloatCase drawn{kFloatOps[count % kFloatOps.size()], rng.pick({4U, 8U}),
                          static_cast<isa::Rounding>(rng.below(8))};
    const std::array registers = {rng.below(32), rng.below(2), rng.below(2), rng.below(32)};
    const std::uint32_t flipped = rng.one_in(2) ? 1U << rng.between(7, 31) : 0;
    source +=
        fmt::format(".insn 4, {:#x}\n", drawn.encode(registers[0], registers[1], registers[2], registers[3]) ^ flipped);
  }
  for (unsigned csr = 0; csr < 4096; ++csr) source += fmt::format("csrrw a0, {}, a1\n", csr);
  const SourceFile file(source);
  return expect_same_text(isa, objdump(isa, fmt::format("-nostdlib -x assembler '{}'", file.path)));
}

TEST(DisassembleTest, RandomWordsOfTheCores) { EXPECT_GT(compare_words(Isa::kRv64Gc).size(), 205U); }
TEST(DisassembleTest, RandomWordsOfThePe) { EXPECT_GT(compare_words(Isa::kRv32ImcCounters).size(), 80U); }

TEST(DisassembleTest, CompiledPrograms) {
  const SourceFile source(R"(#include <math.h>
#include <stdio.h>
char text[64];
volatile double x;
int main(void) { return snprintf(text, sizeof text, "%f %g", pow(x, 3.5), sin(x)); })");
  for (const Isa isa : {Isa::kRv64Gc, Isa::kRv32ImcCounters}) {
    std::vector<Listed> listing = objdump(isa, fmt::format("--specs=picolibc.specs -O2 '{}' -lm", source.path));
    // The constants follow the code in its section.
    const auto is_data = [](const Listed& listed) { return listed.mnemonic.starts_with("."); };
    std::erase_if(listing, is_data);
    EXPECT_GT(expect_same_text(isa, listing).size(), 45U);
  }
}

TEST(DisassembleTest, CounterInstructionsAsTheSdkEncodesThem) {
  const SourceFile source(R"(.globl _start
_start:
  .insn r 0x07, 0, 0, a0, a1, x0
  .insn r 0x07, 0, 0, a0, a1, t2
  .insn s 0x07, 1, s1, -3(a5)
  .insn r 0x07, 2, 0, t0, s11, x0
  .insn r 0x07, 2, 1, x0, a3, a4
  .insn r 0x07, 2, 2, a0, a0, x0
)");
  std::vector<std::string> texts;
  for (const Listed& listed : objdump(Isa::kRv32ImcCounters, fmt::format("-nostdlib -x assembler '{}'", source.path))) {
    texts.push_back(isa::disassemble(listed.word, listed.pc, Isa::kRv32ImcCounters));
    EXPECT_FALSE(isa::disassemble(listed.word, listed.pc, Isa::kRv64Gc).starts_with("cnt."));
  }
  EXPECT_EQ(texts, (std::vector<std::string>{"cnt.rd a0,a1", "cnt.rd a0,a1,t2", "cnt.wr s1,-3(a5)", "cnt.wfp t0,s11",
                                             "cnt.wfo zero,a3,a4", ".insn 0x04052507"}));
}

}  // namespace
}  // namespace vp::test
