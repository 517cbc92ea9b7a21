#pragma once

#include <cstdint>

namespace vp::isa {

enum Opcode : unsigned {
  kOpcodeLoad = 0x03,
  /// LOAD-FP, which the PE has no other use for.
  kOpcodeCounter = 0x07,
  kOpcodeMiscMem = 0x0F,
  kOpcodeOpImm = 0x13,
  kOpcodeAuipc = 0x17,
  kOpcodeOpImm32 = 0x1B,
  kOpcodeStore = 0x23,
  kOpcodeAmo = 0x2F,
  kOpcodeOp = 0x33,
  kOpcodeLui = 0x37,
  kOpcodeOp32 = 0x3B,
  kOpcodeBranch = 0x63,
  kOpcodeJalr = 0x67,
  kOpcodeJal = 0x6F,
  kOpcodeSystem = 0x73,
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
