#pragma once

#include <vector>

#include "platform/sim/run_config.h"

// Tracing slows a Verilated design down even while it is off, so only a second program, vp-wave, can do it.

namespace vp {

bool wants_waves(const std::vector<RunConfig>& configs);
bool wants_rtl_waves(const std::vector<RunConfig>& configs);

inline constexpr const char* kFstConverter = "vcd2fst";
/// Throws InputError unless that, which is GTKWave's, can be run.
void require_fst_converter();

/// Replaces this process by $VP_WAVE_PROGRAM, or else by the vp-wave beside it. Throws InputError if it cannot.
[[noreturn]] void hand_over_to_wave_program(char** argv);

}  // namespace vp
