#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "platform/cli/pe_test/event_player.h"
#include "platform/cli/pe_test/stub_core.h"
#include "platform/soc/soc_builder.h"

namespace vp::pe_test {

struct StandInConfig {
  std::array<bool, VP_NUM_CORES> idle{};
  Cycle reaction_cycles = 50;
};

/// The APMU, with stand-ins for the cores and for all that makes events. The memories and devices are the SoC's, so the
/// PE finds the same at each address as in a run. SystemC allows one per process.
struct Bench : SocBuilder {
  Bench(const SocConfig& config, const StandInConfig& stand_ins, const TestCase& test);

  /// Whether a core has yet to read a command that was given up to this cycle.
  bool has_unread_command(Cycle cycle) const;

  /// In the order in which the cores read them.
  std::vector<Decision> decisions;
  /// What the PE wrote to the UART.
  std::string console;
  /// The first one stops the clock.
  std::optional<UnmappedAccess> unmapped;

  EvuRegisters evus;
  EventPlayer player;
  std::deque<StubCore> cores;
};

}  // namespace vp::pe_test
