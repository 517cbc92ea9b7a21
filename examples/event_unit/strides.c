// Reads 256 lines twice, with two strides, and asks the APMU how many opened another row of DRAM.
#include <stdio.h>
#include <vp/events.h>

static volatile char buffer[256 * 4096] __attribute__((aligned(2048)));

static unsigned row_misses(unsigned start, unsigned stride) {
  const uint32_t before = *vp_counter_reg(4, VP_COUNTER_VALUE);
  for (unsigned line = 0; line < 256; ++line) (void)buffer[start + line * stride];
  __asm__ volatile("fence");
  return vp_counter_gain(before, *vp_counter_reg(4, VP_COUNTER_VALUE));
}

int main(void) {
  vp_counter_setup(4, vp_sel_port(VP_PLUGIN_ROWS_PORT + 1) | vp_sel_event(2), VP_INFO_COUNT);  // `miss` on rows_read
  printf("in order: %u row misses\n", row_misses(0, 64));
  printf("by 2 KiB: %u row misses\n", row_misses(256 * 64, 2048));
}
