#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/instruments/diagnosis/run_state.h"

// The known ways to get stuck. Each gives a sentence for each case that it finds.

namespace vp {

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
/// The counter's interrupt has woken a hart, and the ROM has left it pending.
bool has_woken_a_hart(const RunState& run, unsigned counter);

/// A source's bit in the PLIC's array of words at `offset`.
bool plic_bit(const RunState& run, Address offset, unsigned source);
/// "timer or external", for bits of mie.
std::string interrupt_names(std::uint64_t bits);

}  // namespace vp
