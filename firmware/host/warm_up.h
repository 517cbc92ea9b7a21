// Where a stressor says that it has reached its steady state. In the SRAM, where looking disturbs no cache.
#ifndef VP_WARM_UP_H_
#define VP_WARM_UP_H_

#define VP_WARM_FLAG(hart, cores) (VP_SRAM_BASE + VP_SRAM_SIZE - sizeof(uint32_t) * (VP_CORE_PLACES(cores) - (hart)))

#ifndef __cplusplus
#include <vp/mmio.h>

static inline volatile uint32_t* warm_flag(unsigned hart) { return vp_reg32(VP_WARM_FLAG(hart, VP_NUM_CORES)); }
#endif

#endif  // VP_WARM_UP_H_
