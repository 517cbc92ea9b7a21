#include <fmt/core.h>

#include <array>

#include "models/isa/disassemble.h"

namespace vp::isa {
namespace {

struct NamedCsr {
  unsigned number;
  const char* name;
};

// clang-format off
constexpr auto kNamedCsrs = std::to_array<NamedCsr>({
    {0x001, "fflags"}, {0x002, "frm"}, {0x003, "fcsr"},
    {0x100, "sstatus"}, {0x104, "sie"}, {0x105, "stvec"}, {0x106, "scounteren"}, {0x140, "sscratch"}, {0x141, "sepc"},
    {0x142, "scause"}, {0x143, "stval"}, {0x144, "sip"}, {0x180, "satp"},
    {0x300, "mstatus"}, {0x301, "misa"}, {0x302, "medeleg"}, {0x303, "mideleg"}, {0x304, "mie"}, {0x305, "mtvec"},
    {0x306, "mcounteren"}, {0x320, "mcountinhibit"}, {0x340, "mscratch"}, {0x341, "mepc"}, {0x342, "mcause"},
    {0x343, "mtval"}, {0x344, "mip"},
    {0x7B0, "dcsr"}, {0x7B1, "dpc"}, {0x7B2, "dscratch0"}, {0x7B3, "dscratch1"},
    {0xB00, "mcycle"}, {0xB02, "minstret"}, {0xB80, "mcycleh"}, {0xB82, "minstreth"},
    {0xC00, "cycle"}, {0xC01, "time"}, {0xC02, "instret"}, {0xC80, "cycleh"}, {0xC81, "timeh"}, {0xC82, "instreth"},
    {0xF11, "mvendorid"}, {0xF12, "marchid"}, {0xF13, "mimpid"}, {0xF14, "mhartid"},
});
// clang-format on

/// The CSRs `base` + `first` to `base` + `last`, whose names hold that index.
struct CsrSeries {
  unsigned base;
  unsigned first;
  unsigned last;
  const char* prefix;
  const char* suffix;
};

constexpr auto kCsrSeries = std::to_array<CsrSeries>({
    {0x320, 3, 31, "mhpmevent", ""},
    {0x3A0, 0, 3, "pmpcfg", ""},
    {0x3B0, 0, 15, "pmpaddr", ""},
    {0xB00, 3, 31, "mhpmcounter", ""},
    {0xB80, 3, 31, "mhpmcounter", "h"},
    {0xC00, 3, 31, "hpmcounter", ""},
    {0xC80, 3, 31, "hpmcounter", "h"},
});

}  // namespace

std::string csr_name(unsigned number) {
  for (const NamedCsr& csr : kNamedCsrs) {
    if (csr.number == number) return csr.name;
  }
  for (const CsrSeries& series : kCsrSeries) {
    const unsigned index = number - series.base;
    if (index >= series.first && index <= series.last)
      return fmt::format("{}{}{}", series.prefix, index, series.suffix);
  }
  return fmt::format("{:#x}", number);
}

}  // namespace vp::isa
