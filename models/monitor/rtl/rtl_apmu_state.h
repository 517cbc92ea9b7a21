#pragma once

#include "models/monitor/apmu_state.h"

class Vvp_apmu;

// Flip-flops of the Verilated APMU, through Verilator's own variables. If DPI could write them, every cycle would take
// a tenth longer.

namespace vp {

/// The PE's integer registers and counters.
void read_pe_words(const Vvp_apmu& rtl, ApmuState& state);
/// Before the first edge after reset.
void write_apmu_state(Vvp_apmu& rtl, const ApmuState& state);

}  // namespace vp
