// A timer interrupts `count` every few instructions.
#include <vp/regs.h>

#define CLINT(offset) (*(volatile unsigned long*)(VP_CLINT_BASE + (offset)))

volatile int ticks;
volatile int counted;

__attribute__((interrupt, aligned(4))) void tick(void) {
  ++ticks;
  CLINT(VP_CLINT_MTIMECMP) = CLINT(VP_CLINT_MTIME) + 200;
}

void count(void) {
  for (int turn = 0; turn < 1000; ++turn) ++counted;
}

int main(void) {
  __asm__ volatile("csrw mtvec, %0; csrs mie, %1" : : "r"(tick), "r"(1 << 7));
  CLINT(VP_CLINT_MTIMECMP) = 0;
  __asm__ volatile("csrsi mstatus, 8");
  count();
  return 0;
}
