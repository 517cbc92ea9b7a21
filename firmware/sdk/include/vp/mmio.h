// Device registers, for the cores and the PE.
#ifndef VP_MMIO_H_
#define VP_MMIO_H_

#include <stdint.h>
#include <vp/regs.h>

static inline volatile uint32_t* vp_reg32(uintptr_t address) { return (volatile uint32_t*)address; }

// `offset` is VP_COUNTER_VALUE, VP_COUNTER_EVENT_SEL, VP_COUNTER_EVENT_INFO or VP_COUNTER_BUDGET.
static inline volatile uint32_t* vp_counter_reg(unsigned counter, unsigned offset) {
  return vp_reg32(VP_APMU_COUNTER0 + VP_COUNTER_STRIDE * counter + offset);
}

#endif  // VP_MMIO_H_
