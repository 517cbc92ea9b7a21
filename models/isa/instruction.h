#pragma once

#include <cstdint>

// The RISC-V instruction engine of both processors: decoding here, semantics in execute.h. Each pipeline model adds its
// own timing and CSRs.

namespace vp::isa {

enum class Isa : std::uint8_t {
  kRv64Gc,
  /// With the APMU's four counter instructions.
  kRv32ImcCounters,
};

enum class Unit : std::uint8_t {
  kAlu,
  kMultiplier,
  kDivider,
  kBranch,
  kFloat,
  kLoad,
  kStore,
  kAtomic,
  kSystem,
  kCounter
};

// clang-format off
enum class Op : std::uint8_t {
  kAdd, kSub, kSlt, kSltu, kXor, kOr, kAnd, kSll, kSrl, kSra, kAddw, kSubw, kSllw, kSrlw, kSraw, kAuipc,
  kMul, kMulh, kMulhsu, kMulhu, kMulw,
  kDiv, kDivu, kRem, kRemu, kDivw, kDivuw, kRemw, kRemuw,
  kBeq, kBne, kBlt, kBge, kBltu, kBgeu, kJal, kJalr,
  kLoad, kLoadUnsigned, kStore,
  kLoadReserved, kStoreConditional,
  kAmoSwap, kAmoAdd, kAmoXor, kAmoAnd, kAmoOr, kAmoMin, kAmoMax, kAmoMinu, kAmoMaxu,
  kFadd, kFsub, kFmul, kFmadd, kFmsub, kFnmsub, kFnmadd, kFdiv, kFsqrt,
  kFcvtFormat, kFcvtToW, kFcvtToWu, kFcvtToL, kFcvtToLu, kFcvtFromW, kFcvtFromWu, kFcvtFromL, kFcvtFromLu,
  kFsgnj, kFsgnjn, kFsgnjx, kFmin, kFmax, kFle, kFlt, kFeq, kFmvToInteger, kFclass, kFmvFromInteger,
  kCsrRead, kCsrWrite, kCsrSet, kCsrClear,
  kFence, kFenceI, kSfenceVma, kEcall, kEbreak, kMret, kSret, kWfi,
  kCounterRead, kCounterWrite, kWaitPending, kWaitOverflow,
  kIllegal,
};
// clang-format on

/// Integer registers, as the calling convention names them.
inline constexpr unsigned kRa = 1;
inline constexpr unsigned kSp = 2;
inline constexpr unsigned kT0 = 5;
inline constexpr unsigned kA0 = 10;
/// The floating-point registers are numbered after them.
inline constexpr unsigned kF0 = 32;
inline constexpr unsigned kRegisters = 64;

/// As in frm, and in an instruction, where kDynamic stands for frm.
enum class Rounding : std::uint8_t { kNearestEven, kTowardZero, kDown, kUp, kNearestAway, kDynamic = 7 };

/// A register that the instruction does not use is x0, and an immediate that it does not have is 0. So an ALU's second
/// operand is always rs2 + imm, and `lui` is an addition to x0.
struct Instruction {
  /// As fetched: 16 bits if it is compressed.
  std::uint32_t bits = 0;
  /// For a CSR instruction, the CSR's number.
  std::int32_t imm = 0;
  Op op = Op::kIllegal;
  /// An illegal instruction of a known format keeps that format's unit and registers, as in a hardware decoder.
  Unit unit = Unit::kAlu;
  std::uint8_t rd = 0;
  std::uint8_t rs1 = 0;
  std::uint8_t rs2 = 0;
  /// Of a load, store or atomic; or of the format that an instruction of Unit::kFloat names.
  std::uint8_t bytes = 0;

  bool compressed() const { return (bits & 3) != 3; }
  unsigned length() const { return compressed() ? 2 : 4; }
  bool is_conditional_branch() const { return op >= Op::kBeq && op <= Op::kBgeu; }
  bool is_csr_access() const { return op >= Op::kCsrRead && op <= Op::kCsrClear; }
  bool is_jump() const { return op == Op::kJal || op == Op::kJalr; }
  bool is_call() const { return is_jump() && rd != 0; }
  bool is_trap_return() const { return op == Op::kMret || op == Op::kSret; }
  /// Of F or D, with their loads and stores.
  bool is_float() const { return unit == Unit::kFloat || rd >= kF0 || rs2 >= kF0; }
  bool is_fused() const { return op >= Op::kFmadd && op <= Op::kFnmadd; }
  unsigned rs3() const { return is_fused() ? kF0 + (bits >> 27) : 0; }
  bool has_rounding() const { return op >= Op::kFadd && op <= Op::kFcvtFromLu; }
  Rounding rounding() const { return static_cast<Rounding>(bits >> 12 & 7); }
};

/// The first instruction in `word`.
inline std::uint32_t first_instruction(std::uint32_t word) { return (word & 3) == 3 ? word : word & 0xFFFF; }

/// The 32-bit form of a compressed instruction; 0, which is illegal, if it has none.
std::uint32_t expand(std::uint16_t bits, Isa isa);

/// Decodes the first instruction in `word`.
Instruction decode(std::uint32_t word, Isa isa);

}  // namespace vp::isa
