#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/instruments/diagnosis/run_state.h"

// Puts the state of a run that is slow, or went wrong, into words.

namespace vp {

/// A fault that has happened, or else why the run can be seen to go nowhere.
std::optional<Ending> find_ending(const RunState& run);
/// Long enough to call it a hang.
bool halted_for_good(const RunState& run, unsigned core);
/// The run is there to measure this core, so the others' progress leads nowhere without it.
bool ends_when_halted(const RunState& run, unsigned core);

/// For each core "function()", "halted", "wfi", "ROM" or "off", between commas.
std::string activity_of(const RunState& run);
/// For each hart and the PE its place, what it waits for and its last instructions; the likely causes.
/// `is_fault`: the headline is the cause of the end, so whatever else is amiss is not.
void add_state(const RunState& run, bool is_fault, std::vector<std::string>& lines);
/// Of a hart that has trapped at a floating-point instruction.
std::string floating_point_warning(const RunState& run, unsigned hart);
/// A warning for each core beside the measured one whose program did nothing for most of the measured region.
std::vector<std::string> parked_co_runners(const RunState& run, const RunResult& result);

// The known ways to get stuck. Each gives a sentence for each case that it finds.

/// The measured core still waits in the stub for stressors to reach their steady state.
std::optional<std::string> unfinished_warm_up(const RunState& run);
/// For a core that is halted.
std::string never_resumed(const RunState& run, unsigned core);
std::vector<std::string> forgotten_halts(const RunState& run);
/// The PE is blocked on a mask that no counter can set.
std::optional<std::string> endless_wait(const RunState& run);
std::vector<std::string> interrupt_storms(const RunState& run);
/// Interrupts that are raised, and stopped on their way to a hart that seems to wait for them.
std::vector<std::string> blocked_interrupts(const RunState& run);

/// The hart is asleep in the ROM.
bool sleeps_in_rom(const RunState& run, unsigned hart);
/// What the ROM waits for, and the first thing that is missing for it.
std::string awaited_in_rom(const RunState& run, unsigned hart);
/// A likely cause for a run that goes nowhere, if harts have never left the ROM.
std::optional<std::string> left_in_rom(const RunState& run);
/// One for a hart that left the ROM for an address without code.
std::optional<std::string> lost_after_rom(const RunState& run);

/// "timer or external", for bits of mie.
std::string interrupt_names(std::uint64_t bits);

}  // namespace vp
