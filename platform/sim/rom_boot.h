#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/guest/compiler.h"
#include "platform/sim/run_state.h"

// boot.mode = "rom": the SoC as the board is after reset and a debugger's load.

namespace vp {

/// Throws InputError if the configuration asks for what only the stub or a direct start can do.
void check_rom_boot(const RunConfig& config);
/// Once the program is placed: adds the ROM to the plan's images, and starts all harts but hart 0 in it.
void add_boot_rom(Compiler& compiler, RunPlan& plan);

/// The hart is asleep in the ROM.
bool sleeps_in_rom(const RunState& run, unsigned hart);
/// What the ROM waits for, and the first thing that is missing for it.
std::string awaited_in_rom(const RunState& run, unsigned hart);
/// A likely cause for a run that goes nowhere, if harts have never left the ROM.
std::optional<std::string> left_in_rom(const RunState& run);
/// One for a hart that left the ROM for an address without code.
std::optional<std::string> lost_after_rom(const RunState& run);
/// The counter's interrupt has woken a hart, and the ROM has left it pending.
bool has_woken_a_hart(const RunState& run, unsigned counter);

}  // namespace vp
