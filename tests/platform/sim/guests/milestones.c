// Calls four functions 1, 2, 3 and 4 times, with a milestone on each. Counter 4 + m adds info bit m.
#include "monitor.h"

#define MILESTONE(name) \
  __attribute__((noinline)) static void name(void) { __asm__ volatile("# " #name); }
MILESTONE(first)
MILESTONE(second)
MILESTONE(third)
MILESTONE(fourth)

int main(void) {
  void (*const functions[])(void) = {first, second, third, fourth};
  const unsigned hart = vp_hart_id();
  *evu_reg(hart, VP_EVU_SLOT0 - 4) = VP_EVU_MILESTONE;
  for (unsigned m = 0; m < VP_EVU_NUM_MILESTONES; ++m) {
    volatile uint64_t* const milestone = (volatile uint64_t*)evu_reg(hart, VP_EVU_MILESTONE0 + 8 * m);
    // The last differs from its function in the upper half only, and must not fire.
    const uint64_t pc = (uint64_t)functions[m] | (m == 3 ? 1UL << 32 : 0);
    *milestone = pc;
    count(4 + m, VP_PORT_EVU0 + hart, 0x22, 0, ADD_INFO(m, m));
    if (*milestone != pc) return 1;
  }
  for (unsigned m = 0; m < VP_EVU_NUM_MILESTONES; ++m) {
    for (unsigned call = 0; call <= m; ++call) functions[m]();
  }
  return counted(4) != 1;
}
