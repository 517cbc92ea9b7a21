// Named builders for Event Sel, Event Info and the EVUs' set-up. docs/apmu.md explains the fields.
#ifndef VP_EVENTS_H_
#define VP_EVENTS_H_

#include <stdint.h>
#include <vp/mmio.h>

// Event Sel. Combine a port, an event and perhaps a source with |.

static inline uint32_t vp_sel_port(unsigned port) {
  return port << VP_SEL_PORT_VALUE_SHIFT | 0xFU << VP_SEL_PORT_MASK_SHIFT;
}
static inline uint32_t vp_sel_source(unsigned source) {
  return source << VP_SEL_SOURCE_VALUE_SHIFT | 0xFU << VP_SEL_SOURCE_MASK_SHIFT;
}
static inline uint32_t vp_sel_event(unsigned id) {
  return id << VP_SEL_EVENT_VALUE_SHIFT | 0xFU << VP_SEL_EVENT_MASK_SHIFT;
}

#if VP_NUM_CORES > VP_BOARD_CORES
static inline unsigned vp_spu_port(unsigned core) { return VP_PORT_CORE_SPU(core); }
// vp allots them. 0 for an EVU that has none.
static inline unsigned vp_evu_port(unsigned core) { return (uint32_t)VP_EVU_PORTS >> 4 * core & 0xF; }
#else
static inline unsigned vp_spu_port(unsigned core) { return VP_PORT_CORE_SPU0 + core; }
static inline unsigned vp_evu_port(unsigned core) { return VP_PORT_EVU0 + core; }
#endif

// `event` is one of VP_SPU_*: between a core and the LLC, or between the LLC and DRAM on that core's account.
static inline uint32_t vp_sel_llc(unsigned core, unsigned event) {
  return vp_sel_port(vp_spu_port(core)) | vp_sel_event(event);
}
static inline uint32_t vp_sel_dram(unsigned core, unsigned event) {
  return vp_sel_port(VP_PORT_MEMORY_SPU) | vp_sel_source(core) | vp_sel_event(event);
}

// One slot of a core's EVU, whatever the others do.
static inline uint32_t vp_sel_evu(unsigned core, unsigned slot) {
  return vp_sel_port(vp_evu_port(core)) | 1U << slot << VP_SEL_EVENT_VALUE_SHIFT |
         1U << slot << VP_SEL_EVENT_MASK_SHIFT;
}

#define VP_MODE_USER 0U
#define VP_MODE_SUPERVISOR 1U
#define VP_MODE_MACHINE 3U

// Narrows vp_sel_evu() to one of VP_MODE_*. It needs the key apmu.evu_privilege: without it, all events look like user
// mode's.
static inline uint32_t vp_sel_mode(unsigned mode) { return vp_sel_source(mode); }

// Event Info. Add limits and the interrupt with |.

#define VP_INFO_COUNT 0U
#define VP_INFO_INTERRUPT (1U << VP_INFO_IRQ_ENABLE_SHIFT)

// Applies one of VP_OP_* to bits `first` to `last` of each packet's info.
static inline uint32_t vp_info_bits(unsigned operation, unsigned first, unsigned last) {
  return 1U << VP_INFO_ENABLE_SHIFT | operation << VP_INFO_OP_SHIFT | last << VP_INFO_SLICE_END_SHIFT |
         first << VP_INFO_SLICE_START_SHIFT;
}
static inline uint32_t vp_info_latency(unsigned operation) { return vp_info_bits(operation, 0, 15); }
static inline uint32_t vp_info_bytes(unsigned operation) { return vp_info_bits(operation, 0, 14); }
// Counts the hits of one milestone, and becomes pending on no other's.
static inline uint32_t vp_info_milestone(unsigned milestone) {
  return vp_info_bits(VP_OP_INCR_CMP_GT, milestone, milestone);
}
// Both are 0 to 15.
static inline uint32_t vp_info_limits(unsigned lower, unsigned upper) {
  return lower << VP_INFO_LOWER_SHIFT | upper << VP_INFO_UPPER_SHIFT;
}

// Counters and EVUs.

// Leaves the counter's value as it is.
static inline void vp_counter_setup(unsigned counter, uint32_t event_sel, uint32_t event_info) {
  *vp_counter_reg(counter, VP_COUNTER_EVENT_INFO) = event_info;
  *vp_counter_reg(counter, VP_COUNTER_EVENT_SEL) = event_sel;
}

static inline void vp_counter_stop(unsigned counter) { *vp_counter_reg(counter, VP_COUNTER_EVENT_SEL) = 0; }

// What a counter gained between two readings, across a wrap too. Unlike clearing, this loses no event.
static inline uint32_t vp_counter_gain(uint32_t earlier, uint32_t later) {
  return (later - earlier) & VP_COUNTER_VALUE_MASK;
}

// `code` is one of the EVU's event codes.
static inline void vp_evu_select(unsigned core, unsigned slot, unsigned code) {
  *vp_reg32(VP_EVU_BASE + VP_EVU_STRIDE * core + VP_EVU_SLOT0 - 4 * slot) = code;
}

static inline void vp_evu_milestone(unsigned core, unsigned milestone, uint64_t pc) {
  volatile uint32_t* const halves = vp_reg32(VP_EVU_BASE + VP_EVU_STRIDE * core + VP_EVU_MILESTONE0 + 8 * milestone);
  halves[0] = (uint32_t)pc;
  halves[1] = (uint32_t)(pc >> 32);
}

#endif  // VP_EVENTS_H_
