#pragma once

namespace vp::isa::csr {

/// The standard CSRs that either processor has. Of a numbered series, the first.
// clang-format off
enum Number : unsigned {
  kFflags = 0x001, kFrm = 0x002, kFcsr = 0x003,
  kSstatus = 0x100, kSie = 0x104, kStvec = 0x105, kScounteren = 0x106, kSscratch = 0x140, kSepc = 0x141,
  kScause = 0x142, kStval = 0x143, kSip = 0x144, kSatp = 0x180,
  kMstatus = 0x300, kMisa = 0x301, kMedeleg = 0x302, kMideleg = 0x303, kMie = 0x304, kMtvec = 0x305,
  kMcounteren = 0x306, kMenvcfg = 0x30A, kMstatush = 0x310, kMenvcfgh = 0x31A, kMcountinhibit = 0x320,
  kMscratch = 0x340, kMepc = 0x341, kMcause = 0x342, kMtval = 0x343, kMip = 0x344,
  kPmpcfg0 = 0x3A0, kPmpcfg2 = 0x3A2, kPmpaddr0 = 0x3B0, kTselect = 0x7A0,
  kMcycle = 0xB00, kMinstret = 0xB02, kMcycleh = 0xB80, kCycle = 0xC00, kInstret = 0xC02,
  kMvendorid = 0xF11, kMarchid = 0xF12, kMimpid = 0xF13, kMhartid = 0xF14, kMconfigptr = 0xF15,
};
// clang-format on

}  // namespace vp::isa::csr
