#pragma once

#include "models/bus/clock_config.h"
#include "models/memory/config.h"
#include "models/monitor/config.h"

namespace vp {

struct SocConfig {
  ClockConfig clock;
  CoherenceUnitConfig ccu;
  CrossbarConfig crossbar;
  LlcConfig llc;
  DramConfig dram;
  ApmuConfig apmu;
};

}  // namespace vp
