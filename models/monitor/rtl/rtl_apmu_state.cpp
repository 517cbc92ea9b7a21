#include "models/monitor/rtl/rtl_apmu_state.h"

#include <Vvp_apmu.h>
#include <Vvp_apmu___024root.h>

#include <algorithm>
#include <cstdint>

#include "models/isa/encoding.h"

// Verilator's pass over all combinational logic, which it runs itself only at the start. False once that has settled.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
bool Vvp_apmu___024root___eval_stl(Vvp_apmu___024root* root, CData is_first);

#define VP_IN_APMU(NAME) rtl.rootp->vp_apmu__DOT__##NAME
#define VP_IN_IBEX(NAME) VP_IN_APMU(u_pe__DOT__u_ibex__DOT__##NAME)
#define VP_IN_CSRS(NAME) VP_IN_IBEX(cs_registers_i__DOT__##NAME)
#define VP_CSR(NAME) VP_IN_CSRS(u_##NAME##_csr__DOT__rdata_q)
#define VP_EVENTS(N) VP_IN_CSRS(gen_cntrs__BRA__##N##__KET____DOT__gen_imp__DOT__mcounters_variable_i__DOT__counter_q)
#define VP_IN_PREFETCHER(NAME) VP_IN_IBEX(if_stage_i__DOT__gen_prefetch_buffer__DOT__prefetch_buffer_i__DOT__##NAME)

namespace vp {
namespace {

/// Of ibex_pkg::ctrl_fsm_e.
constexpr CData kDecodeState = 5;

/// Calls `pair` with each variable that is a word of the state, and with that word.
void pair_pe_words(const Vvp_apmu& rtl, auto& state, const auto& pair) {
  for (unsigned number = 0; number < state.registers.size(); ++number)
    pair(VP_IN_APMU(u_pe__DOT__u_register_file__DOT__registers_q)[number], state.registers[number]);
  pair(VP_IN_CSRS(mcycle_counter_i__DOT__counter_q), state.counters[0]);
  unsigned index = 2;
  for (QData* counter :
       {&VP_IN_CSRS(minstret_counter_i__DOT__counter_q), &VP_EVENTS(0), &VP_EVENTS(1), &VP_EVENTS(2), &VP_EVENTS(3),
        &VP_EVENTS(4), &VP_EVENTS(5), &VP_EVENTS(6), &VP_EVENTS(7), &VP_EVENTS(8), &VP_EVENTS(9)})
    pair(*counter, state.counters.at(index++));
}

// The first three are packed structs of ibex_cs_registers and ibex_pkg.
void write_pe_csrs(Vvp_apmu& rtl, const ApmuState& state) {
  using isa::field;
  const auto& [mstatus, mie, mtvec, mscratch, mepc, mcause, mtval, mcountinhibit, cpuctrlsts] = state.csrs;
  VP_CSR(mstatus) = field(mstatus, 3, 3) << 5 | field(mstatus, 7, 7) << 4 | field(mstatus, 12, 11) << 2 |
                    field(mstatus, 17, 17) << 1 | field(mstatus, 21, 21);
  VP_CSR(mie) = field(mie, 3, 3) << 17 | field(mie, 7, 7) << 16 | field(mie, 11, 11) << 15 | field(mie, 30, 16);
  const unsigned kind = field(mcause, 31, 30);
  VP_CSR(mcause) = (kind == 3 ? 1U << 6 : kind == 2 ? 1U << 5 : 0) | field(mcause, 4, 0);
  VP_CSR(mtvec) = mtvec;
  VP_CSR(mscratch) = mscratch;
  VP_CSR(mepc) = mepc;
  VP_CSR(mtval) = mtval;
  VP_CSR(cpuctrlsts_part) = cpuctrlsts;
  VP_IN_CSRS(mcountinhibit_q) = mcountinhibit;
  VP_IN_CSRS(priv_lvl_q) = state.privilege;
}

}  // namespace

void read_pe_words(const Vvp_apmu& rtl, ApmuState& state) {
  pair_pe_words(rtl, state, [](auto variable, auto& word) { word = variable; });
}

void write_apmu_state(Vvp_apmu& rtl, const ApmuState& state) {
  VP_IN_APMU(timer) = state.timer;
  VP_IN_APMU(period) = state.period;
  std::ranges::copy(state.budgets, VP_IN_APMU(budget).data());
  pair_pe_words(rtl, state, [](auto& variable, auto word) { variable = word; });
  write_pe_csrs(rtl, state);
  if (state.runs != 0) {
    // In place of the boot.
    VP_IN_IBEX(id_stage_i__DOT__controller_i__DOT__ctrl_fsm_cs) = kDecodeState;
    VP_IN_PREFETCHER(fetch_addr_q) = state.pc & ~3U;
    VP_IN_PREFETCHER(fifo_i__DOT__instr_addr_q) = state.pc >> 1;
  }
  for (CData is_first = 1; Vvp_apmu___024root___eval_stl(rtl.rootp, is_first);) is_first = 0;
}

}  // namespace vp

#undef VP_IN_PREFETCHER
#undef VP_EVENTS
#undef VP_CSR
#undef VP_IN_CSRS
#undef VP_IN_IBEX
#undef VP_IN_APMU
