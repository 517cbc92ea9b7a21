#include "models/core/rtl/rtl_core_state.h"

#include <Vvp_tile.h>
#include <Vvp_tile___024root.h>

#include <cstddef>
#include <cstdint>

#define VP_IN_CORE(NAME) rtl.rootp->vp_tile__DOT__i_cva6__DOT__##NAME
#define VP_NEXT_CSR(NAME) VP_IN_CORE(csr_regfile_i__DOT__##NAME##_d)

namespace vp {
namespace {

constexpr unsigned kIntegerRegisters = 32;
constexpr unsigned kFirstEventCounter = 3;
constexpr unsigned kPmpAddressBits = 54;
constexpr std::uint64_t kFcsrBits = 0xFF;

/// An element of a packed array.
template <std::size_t Words>
std::uint64_t element(const VlWide<Words>& array, unsigned index, unsigned bits = 64) {
  std::uint64_t value = 0;
  for (unsigned bit = 0, at = index * bits; bit < bits; ++bit, ++at)
    value |= std::uint64_t{array[at / VL_EDATASIZE] >> at % VL_EDATASIZE & 1} << bit;
  return value;
}

template <std::size_t Words>
void set_element(VlWide<Words>& array, unsigned index, std::uint64_t value, unsigned bits = 64) {
  for (unsigned bit = 0, at = index * bits; bit < bits; ++bit, ++at) {
    EData& word = array[at / VL_EDATASIZE];
    word = (word & ~(1U << at % VL_EDATASIZE)) | static_cast<EData>(value >> bit & 1) << at % VL_EDATASIZE;
  }
}

/// Calls `pair` with each variable that is a word of the state, and with that word.
void pair_words(const Vvp_tile& rtl, auto& state, const auto& pair) {
  for (unsigned number = 0; number < kIntegerRegisters; ++number) {
    pair(VP_IN_CORE(issue_stage_i__DOT__i_issue_read_operands__DOT__i_ariane_regfile__DOT__mem)[number],
         state.registers[number]);
    pair(VP_IN_CORE(
             issue_stage_i__DOT__i_issue_read_operands__DOT__float_regfile_gen__DOT__i_ariane_fp_regfile__DOT__mem)
             [number],
         state.registers[kIntegerRegisters + number]);
  }
  pair(VP_NEXT_CSR(priv_lvl), state.privilege);
  pair(VP_NEXT_CSR(mtvec), state.machine.vector);
  pair(VP_NEXT_CSR(mcounteren), state.machine.counter_enable);
  pair(VP_NEXT_CSR(mscratch), state.machine.scratch);
  pair(VP_NEXT_CSR(mepc), state.machine.epc);
  pair(VP_NEXT_CSR(mcause), state.machine.cause);
  pair(VP_NEXT_CSR(mtval), state.machine.value);
  pair(VP_NEXT_CSR(stvec), state.supervisor.vector);
  pair(VP_NEXT_CSR(scounteren), state.supervisor.counter_enable);
  pair(VP_NEXT_CSR(sscratch), state.supervisor.scratch);
  pair(VP_NEXT_CSR(sepc), state.supervisor.epc);
  pair(VP_NEXT_CSR(scause), state.supervisor.cause);
  pair(VP_NEXT_CSR(stval), state.supervisor.value);
  pair(VP_NEXT_CSR(mstatus), state.mstatus);
  pair(VP_NEXT_CSR(medeleg), state.medeleg);
  pair(VP_NEXT_CSR(mideleg), state.mideleg);
  pair(VP_NEXT_CSR(mie), state.mie);
  pair(VP_NEXT_CSR(mip), state.mip);
  pair(VP_NEXT_CSR(satp), state.satp);
  pair(VP_NEXT_CSR(fcsr), state.fcsr);
  pair(VP_NEXT_CSR(icache), state.icache_on);
  pair(VP_NEXT_CSR(dcache), state.dcache_on);
  pair(VP_NEXT_CSR(cycle), state.counters[0]);
  pair(VP_NEXT_CSR(instret), state.counters[2]);
}

}  // namespace

bool has_instruction(const Vvp_tile& rtl) {
  return VP_IN_CORE(issue_stage_i__DOT__i_scoreboard__DOT__issue_cnt_q) != 0;
}

bool will_wait(const Vvp_tile& rtl) { return VP_NEXT_CSR(wfi) != 0; }

void make_wait(Vvp_tile& rtl) { VP_NEXT_CSR(wfi) = 1; }

CoreState read_core_state(const Vvp_tile& rtl, Cycle slept) {
  CoreState state{.pc = rtl.commit_pc_o[0]};
  pair_words(rtl, state, [](auto variable, std::uint64_t& word) { word = variable; });
  state.mip &= CoreState::kSoftwarePending;
  state.fcsr &= kFcsrBits;
  state.pmpcfg0 = element(VP_IN_CORE(csr_regfile_i__DOT__pmpcfg_q), 0);
  for (unsigned entry = 0; entry < state.pmp_addresses.size(); ++entry)
    state.pmp_addresses[entry] = element(VP_NEXT_CSR(pmpaddr), entry, kPmpAddressBits);

  // As the next edge would catch up.
  state.counters[0] += slept;
  for (unsigned index = 0; kFirstEventCounter + index < state.counters.size(); ++index) {
    const std::uint64_t next = element(VP_IN_CORE(i_perf_counters__DOT__perf_counter_d), index);
    const bool counts = next != element(VP_IN_CORE(i_perf_counters__DOT__perf_counter_q), index);
    state.counters[kFirstEventCounter + index] = next + (counts ? slept : 0);
  }
  return state;
}

void write_core_state(Vvp_tile& rtl, const CoreState& state) {
  pair_words(rtl, state, [](auto& variable, std::uint64_t word) { variable = word; });
  if (state.waiting != 0) make_wait(rtl);
  set_element(VP_NEXT_CSR(pmpcfg), 0, state.pmpcfg0);
  for (unsigned entry = 0; entry < state.pmp_addresses.size(); ++entry)
    set_element(VP_NEXT_CSR(pmpaddr), entry, state.pmp_addresses[entry], kPmpAddressBits);
  for (unsigned index = 0; kFirstEventCounter + index < state.counters.size(); ++index)
    set_element(VP_IN_CORE(i_perf_counters__DOT__perf_counter_d), index, state.counters[kFirstEventCounter + index]);
}

}  // namespace vp

#undef VP_NEXT_CSR
#undef VP_IN_CORE
