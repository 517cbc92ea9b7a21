// Handles the overflow of a counter, and after it waits for ever.
#include <vp/pe.h>

#define MARK 21
#define LOADS 22

static void on_loads(struct VpComponent* self, uint32_t counters) {
  vp_counter_write(MARK, counters);
  vp_counter_write(LOADS, 0);
  self->overflow_mask = 0;
  self->pending_mask = 1U << MARK;
}

static void set_up(struct VpComponent* self) {
  vp_counter_setup(LOADS, vp_sel_llc(0, VP_SPU_READ_REQUEST), VP_INFO_COUNT);
  vp_counter_write(LOADS, VP_COUNTER_OVERFLOW - 20);
  self->overflow_mask = 1U << LOADS;
}

VP_COMPONENT(waiter, 9) = {.on_start = set_up, .on_overflow = on_loads};
