// Puts the mean square of ten samples of counter 2 in counter 0, then reports which counter overflows.
#include <vp/counter_instructions.h>
#include <vp/regs.h>

// It calls nothing and so needs no stack.
void _start(void) {
  uint32_t sum = 0;
  for (unsigned sample = 0; sample < 10; ++sample) {
    const unsigned index = vp_wait_pending(1 << 2) / 2;
    const uint32_t value = vp_counter_read(index);
    vp_counter_write(index, 0);
    sum += value * value;
  }
  vp_counter_write(0, sum / 10);
  *(volatile uint32_t*)VP_DSPM_BASE = vp_wait_overflow(~0U);
  for (;;) {
  }
}
