// Sleeps on the timer for various times, and prints the CSRs that count cycles, and a count of cycles by the EVU.
#include <stdio.h>

#include "monitor.h"

int main(void) {
  volatile uint64_t* const time = (volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIME);
  volatile uint64_t* const alarm = (volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIMECMP);
  count(0, VP_PORT_EVU0, 0x11, 0, 0);
  for (unsigned nap = 0; nap < 24; ++nap) {
    *evu_reg(0, VP_EVU_SLOT0) = nap % 3 == 0 ? VP_EVU_ISSUE_STALL : 0;
    *alarm = *time + 40 + nap * nap;
    (void)*alarm;
    uint64_t quotient = UINT64_MAX;
    // What follows the wfi runs on for a while: a division, or enough to fill the scoreboard.
    if (nap % 2 == 0) {
      __asm__ volatile("csrs mie, %1; wfi; divu %0, %0, %1; add %0, %0, %0" : "+&r"(quotient) : "r"(0x80));
    } else {
      __asm__ volatile(
          "csrs mie, %0; wfi; li t0, 1; li t1, 1; li t2, 1; li t3, 1; li t4, 1; li t5, 1; li t6, 1; li a7, 1"
          :
          : "r"(0x80)
          : "t0", "t1", "t2", "t3", "t4", "t5", "t6", "a7");
    }
  }
  uint64_t full;
  uint64_t empty;
  __asm__ volatile("csrr %0, mhpmcounter15; csrr %1, mhpmcounter16" : "=r"(full), "=r"(empty));
  printf("%lu %lu %lu %u\n", vp_cycle(), full, empty, counted(0));
  return 0;
}
