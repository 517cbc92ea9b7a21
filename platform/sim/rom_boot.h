#pragma once

#include "firmware/sdk/include/vp/boot_regs.h"
#include "platform/guest/compiler.h"
#include "platform/sim/run_plan.h"

// boot.mode = "rom": the SoC as the board is after reset and a debugger's load.

namespace vp {

inline bool is_in_rom(Address pc) { return pc - VP_ROM_FETCH_BASE < VP_ROM_FETCH_SIZE; }

/// Throws InputError if the configuration asks for what only the stub or a direct start can do.
void check_rom_boot(const RunConfig& config);
/// Once the program is placed: adds the ROM to the plan's images, and starts all harts but hart 0 in it.
void add_boot_rom(Compiler& compiler, RunPlan& plan);

}  // namespace vp
