// All harts print at once, in each of the ways; hart 3 from user mode, and then without end.
#include <stdio.h>
#include <unistd.h>

#include "harts.h"

static void enter_user_mode(void) {
  __asm__ volatile("csrw pmpaddr0, %0; csrw pmpcfg0, %1; csrc mstatus, %2; lla t0, 1f; csrw mepc, t0; mret; 1:"
                   :
                   : "r"(-1L), "r"(0x1F), "r"(0x1800)
                   : "t0", "memory");
}

int main(void) {
  const unsigned hart = vp_hart_id();
  if (hart == 3) enter_user_mode();
  meet();
  printf("hart %u of %s\n", hart, "four");
  puts("by puts");
  (void)fputs("by fputs\n", stderr);
  (void)write(STDOUT_FILENO, "by write\n", 9);
  meet();
  if (hart == 3) {
    for (;;) puts("again");
  }
  if (hart == 0) puts("the end");
  return 0;
}
