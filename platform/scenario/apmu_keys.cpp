#include "platform/scenario/keys.h"

namespace vp {

std::vector<Key> apmu_keys() {
  return {
      {"apmu.ispm_bytes", powers_of_two(256, VP_ISPM_MAX_SIZE), [](RunConfig& c) { return &c.soc.apmu.ispm_bytes; },
       "The PE's instruction scratchpad"},
      {"apmu.dspm_bytes", powers_of_two(1024, VP_DSPM_MAX_SIZE), [](RunConfig& c) { return &c.soc.apmu.dspm_bytes; },
       "The PE's data scratchpad"},
      {"apmu.crossing_cycles", integers(0, 14), [](RunConfig& c) { return &c.soc.apmu.crossing_cycles; },
       "Delay from a core's SPU to its APMU port"},
  };
}

}  // namespace vp
