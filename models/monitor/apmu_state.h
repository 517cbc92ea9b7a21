#pragma once

#include <array>
#include <cstdint>

#include "firmware/sdk/include/vp/regs.h"
#include "models/isa/csr_numbers.h"

namespace vp {

/// What debug transport cannot both read and write of the APMU, between two of the PE's instructions.
struct ApmuState {
  static constexpr unsigned kCpuctrlsts = 0x7C0;
  static constexpr std::array<unsigned, 9> kCsrs = {isa::csr::kMstatus,  isa::csr::kMie,           isa::csr::kMtvec,
                                                    isa::csr::kMscratch, isa::csr::kMepc,          isa::csr::kMcause,
                                                    isa::csr::kMtval,    isa::csr::kMcountinhibit, kCpuctrlsts};

  std::uint64_t timer = 0;
  std::uint64_t period = 0;
  std::array<std::uint32_t, VP_NUM_COUNTERS> budgets{};

  /// 0 if the PE is held. It then starts at the boot address, and the next two mean nothing.
  std::uint32_t runs = 0;
  /// Of the next instruction. That is the one that waits, if it does.
  std::uint32_t pc = 0;
  std::uint32_t privilege = 0;
  std::array<std::uint32_t, kCsrs.size()> csrs{};
  std::array<std::uint32_t, 32> registers{};
  /// mcycle, minstret and mhpmcounter3 to 12, by the low bits of their numbers.
  std::array<std::uint64_t, 13> counters{};
};

}  // namespace vp
