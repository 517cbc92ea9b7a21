// Where a stressor says that it has reached its steady state. In the SRAM, where looking disturbs no cache.
#ifndef VP_WARM_UP_H_
#define VP_WARM_UP_H_

#define VP_WARM_FLAG(hart, cores) (VP_SRAM_BASE + VP_SRAM_SIZE - sizeof(uint32_t) * (VP_CORE_PLACES(cores) - (hart)))

#if !defined(__cplusplus) && defined(__linux__)
// Under Linux the flags are in the job, and firmware/sdk/process_start.c has this.
void say_warm(void);
#elif !defined(__cplusplus)
#include <vp/host.h>
#include <vp/mmio.h>

static inline volatile uint32_t* warm_flag(unsigned hart) { return vp_reg32(VP_WARM_FLAG(hart, VP_NUM_CORES)); }
static inline void say_warm(void) { *warm_flag(vp_hart_id()) = 1; }
#endif

#endif  // VP_WARM_UP_H_
