// A timer's handler prints, while its hart holds the library's lock or waits for it.
#include <stdio.h>
#include <vp/regs.h>

#include "harts.h"

#define CLINT(offset) ((volatile uint64_t*)(VP_CLINT_BASE + (offset)))
#define TICKS 5

static _Thread_local volatile int ticks;

__attribute__((interrupt, aligned(4))) static void tick(void) {
  putchar('!');
  CLINT(VP_CLINT_MTIMECMP)[vp_hart_id()] = ++ticks < TICKS ? *CLINT(VP_CLINT_MTIME) + 700 : UINT64_MAX;
  (void)CLINT(VP_CLINT_MTIMECMP)[vp_hart_id()];  // Returns only after the store has dropped the line.
}

int main(void) {
  CLINT(VP_CLINT_MTIMECMP)[vp_hart_id()] = *CLINT(VP_CLINT_MTIME) + 700;
  __asm__ volatile("csrw mtvec, %0; csrs mie, %1; csrsi mstatus, 8" : : "r"(tick), "r"(1 << 7));
  while (ticks < TICKS) printf("tick %d\n", ticks);
  meet();
  return 0;
}
