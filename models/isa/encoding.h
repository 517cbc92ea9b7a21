#pragma once

#include <cstdint>

namespace vp::isa {

enum Opcode : unsigned {
  kOpcodeLoad = 0x03,
  kOpcodeLoadFp = 0x07,
  /// The PE has no other use for it.
  kOpcodeCounter = kOpcodeLoadFp,
  kOpcodeMiscMem = 0x0F,
  kOpcodeOpImm = 0x13,
  kOpcodeAuipc = 0x17,
  kOpcodeOpImm32 = 0x1B,
  kOpcodeStore = 0x23,
  kOpcodeStoreFp = 0x27,
  kOpcodeAmo = 0x2F,
  kOpcodeOp = 0x33,
  kOpcodeLui = 0x37,
  kOpcodeOp32 = 0x3B,
  kOpcodeMadd = 0x43,
  kOpcodeMsub = 0x47,
  kOpcodeNmsub = 0x4B,
  kOpcodeNmadd = 0x4F,
  kOpcodeOpFp = 0x53,
  kOpcodeBranch = 0x63,
  kOpcodeJalr = 0x67,
  kOpcodeJal = 0x6F,
  kOpcodeSystem = 0x73,
};

/// Bits 31 to 27 of OP-FP.
enum FloatFunct5 : unsigned {
  kFunct5Add = 0x00,
  kFunct5Sub = 0x01,
  kFunct5Mul = 0x02,
  kFunct5Div = 0x03,
  kFunct5Sign = 0x04,
  kFunct5MinMax = 0x05,
  kFunct5Format = 0x08,
  kFunct5Sqrt = 0x0B,
  kFunct5Compare = 0x14,
  kFunct5ToInteger = 0x18,
  kFunct5FromInteger = 0x1A,
  kFunct5MoveToInteger = 0x1C,
  kFunct5MoveFromInteger = 0x1E,
};

/// Bits `high` to `low`, fewer than 32.
constexpr std::uint32_t field(std::uint32_t bits, unsigned high, unsigned low) {
  return bits >> low & ((1U << (high - low + 1)) - 1);
}

/// The values of mcause.
enum Cause : std::uint8_t {
  kFetchAccessFault = 1,
  kIllegalInstruction = 2,
  kBreakpoint = 3,
  kMisalignedLoad = 4,
  kLoadAccessFault = 5,
  kMisalignedStore = 6,
  kStoreAccessFault = 7,
  /// Plus the privilege mode.
  kEnvironmentCall = 8,
  kFetchPageFault = 12,
  kLoadPageFault = 13,
  kStorePageFault = 15,
};

enum Privilege : std::uint8_t { kUser = 0, kSupervisor = 1, kMachine = 3 };

}  // namespace vp::isa
