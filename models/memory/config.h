#pragma once

#include <array>
#include <string>
#include <string_view>

#include "models/bus/cycle.h"
#include "models/bus/fidelity.h"
#include "models/memory/ddr4_config.h"

// The memory system's geometry and timing. docs/hardware.md derives the defaults from the board's.

namespace vp {

struct CoherenceUnitConfig {
  /// How many requests, for different lines, may wait for memory at once.
  unsigned reads = 1;
  /// The same for writes, including those that go around the state machine. 0 leaves it to the ID remapper.
  unsigned writes = 0;
  /// From the state machine's grant until it issues the request: decode and the snoop round, if no cache is busy.
  Cycle snoop_cycles = 7;
  /// What a round over more than three caches adds to that.
  Cycle wide_snoop_cycles = 0;
  /// From a response's arrival until the core sees it.
  Cycle response_cycles = 2;
  /// From the last beat's arrival until the state machine can grant again.
  Cycle release_cycles = 2;
};

struct CrossbarConfig {
  /// From a manager's request until the subordinate sees it: register stages, ID remapper and clock crossing.
  Cycle request_cycles = 7;
  /// The same for the way back.
  Cycle response_cycles = 7;
};

struct LlcConfig {
  /// A power of two, 2 to 16.
  unsigned ways = 16;
  /// A power of two.
  unsigned sets = 1024;
  /// How long a descriptor occupies the hit/miss unit.
  Cycle lookup_cycles = 3;
  Fidelity fidelity = Fidelity::kRtl;

  /// The RTL has only the default geometry and timing; the twin stands in for any other.
  bool fits_rtl() const {
    const LlcConfig rtl;
    return ways == rtl.ways && sets == rtl.sets && lookup_cycles == rtl.lookup_cycles;
  }
};

struct DramConfig {
  static constexpr std::array<std::string_view, 2> kModels = {"fixed", "ddr4"};

  /// From a read request until its first beat.
  Cycle read_cycles = 6;
  /// From a write's last beat until its response.
  Cycle write_cycles = 4;
  std::string model{kModels.front()};
  Ddr4Config ddr4{};

  bool has_banks() const { return model != kModels.front(); }
};

}  // namespace vp
