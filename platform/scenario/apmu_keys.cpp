#include "platform/scenario/keys.h"

namespace vp {

std::vector<Key> apmu_keys() {
  return {
      {"apmu.ispm_bytes", powers_of_two(256, VP_ISPM_MAX_SIZE), [](RunConfig& c) { return &c.soc.apmu.ispm_bytes; },
       "The PE's instruction scratchpad"},
      {"apmu.dspm_bytes", powers_of_two(1024, VP_DSPM_MAX_SIZE), [](RunConfig& c) { return &c.soc.apmu.dspm_bytes; },
       "The PE's data scratchpad"},
      {"apmu.crossing_cycles", integers(0, 14), [](RunConfig& c) { return &c.soc.apmu.crossing_cycles; },
       "Latency of a clock crossing on the way to the APMU"},
      {"apmu.clock_percent", integers(10, 800), [](RunConfig& c) { return &c.soc.apmu.clock_percent; },
       "The APMU's clock, in percent of the SoC's"},
      {"apmu.fifo_depth", powers_of_two(2, ApmuConfig::kMaxFifoDepth),
       [](RunConfig& c) { return &c.soc.apmu.fifo_depth; }, "Packets in each port's FIFO, if the clocks differ"},
      {"apmu.evu_privilege",
       {.type = Type::kBoolean},
       [](RunConfig& c) { return &c.soc.apmu.evu_privilege; },
       "`true`: an EVU's source ID is its core's privilege mode"},
      {"apmu.errata",
       {.type = Type::kBoolean},
       [](RunConfig& c) { return &c.soc.apmu.errata; },
       "`true`: the APMU and the PLIC have the board's bugs"},
  };
}

}  // namespace vp
