// What the test programs share to set up the APMU and the EVU.
#ifndef MONITOR_H_
#define MONITOR_H_

#include <vp/host.h>
#include <vp/mmio.h>

// Event Info that adds the packet's info bits first..last.
#define ADD_INFO(first, last) (1U << VP_INFO_ENABLE_SHIFT | (last) << VP_INFO_SLICE_END_SHIFT | (first))

static inline void count(unsigned counter, unsigned port, unsigned event_and_mask, unsigned source_and_mask,
                         uint32_t info) {
  *vp_counter_reg(counter, VP_COUNTER_EVENT_INFO) = info;
  *vp_counter_reg(counter, VP_COUNTER_EVENT_SEL) = port << 20 | 0xF << 16 | source_and_mask << 8 | event_and_mask;
}

static inline uint32_t counted(unsigned counter) {
  return *vp_counter_reg(counter, VP_COUNTER_VALUE) & VP_COUNTER_VALUE_MASK;
}

static inline volatile uint32_t* evu_reg(unsigned core, unsigned offset) {
  return vp_reg32(VP_EVU_BASE + VP_EVU_STRIDE * core + offset);
}

#endif  // MONITOR_H_
