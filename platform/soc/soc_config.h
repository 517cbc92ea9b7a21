#pragma once

#include <array>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/clock_config.h"
#include "models/core/config.h"
#include "models/memory/config.h"
#include "models/monitor/config.h"

namespace vp {

/// Faults to inject, to see whether a check notices. 0 is none.
struct FaultConfig {
  std::uint32_t core_spu_drop_every = 0;
  std::uint32_t memory_spu_drop_every = 0;
};

struct SocConfig {
  ClockConfig clock;
  ReplayConfig replay;
  unsigned cores = VP_BOARD_CORES;
  std::array<TileConfig, VP_MAX_CORES> tiles;
  /// With more cores than the board's, the EVUs that must get one of the APMU's ports.
  std::array<bool, VP_MAX_CORES> needs_evu{};
  CoherenceUnitConfig ccu;
  CrossbarConfig crossbar;
  LlcConfig llc;
  DramConfig dram;
  ApmuConfig apmu;
  Fidelity spu_fidelity = Fidelity::kRtl;
  FaultConfig fault;
};

}  // namespace vp
