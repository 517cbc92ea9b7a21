// Where a stressor says that it has reached its steady state. The L1s are not coherent, so this is in the SRAM.
#ifndef VP_WARM_UP_H_
#define VP_WARM_UP_H_

#include <vp/mmio.h>

static inline volatile uint32_t* warm_flag(unsigned hart) {
  return vp_reg32(VP_SRAM_BASE + VP_SRAM_SIZE - sizeof(uint32_t) * (VP_NUM_CORES - hart));
}

#endif  // VP_WARM_UP_H_
