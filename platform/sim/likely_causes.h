#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/sim/run_state.h"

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

/// A source's bit in the PLIC's array of words at `offset`.
bool plic_bit(const RunState& run, Address offset, unsigned source);
/// "timer or external", for bits of mie.
std::string interrupt_names(std::uint64_t bits);

}  // namespace vp
