#pragma once

#include "models/bus/clock_config.h"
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
  CoherenceUnitConfig ccu;
  CrossbarConfig crossbar;
  LlcConfig llc;
  DramConfig dram;
  ApmuConfig apmu;
  FaultConfig fault;
};

}  // namespace vp
