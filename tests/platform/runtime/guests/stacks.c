// Hart HART calls the function DO.
#include <stdlib.h>
#include <vp/host.h>

#ifndef HART
#define HART 0
#endif
#ifndef DO
#define DO nearly_all
#endif

#define FRAME(name, bytes)                \
  __attribute__((noipa)) int name(void) { \
    volatile char frame[bytes];           \
    frame[0] = 0;                         \
    return frame[0];                      \
  }

FRAME(nearly_all, (1 << 20) - 256)
FRAME(leap, 5 << 20)
FRAME(endless, 3UL << 30)

__attribute__((noipa)) int variable(void) {
  volatile int bytes = 3 << 19;
  volatile char frame[bytes];
  frame[0] = 0;
  return frame[0];
}

__attribute__((noipa)) int recurse(void) {
  volatile char frame[4000];
  frame[0] = 0;
  return frame[0] == 0 ? recurse() + frame[0] : 0;
}

// As a kernel does: to a stack in .bss by its address, to one on the heap by a load, and back.
int switch_stacks(void) {
  static _Alignas(16) char task[256];
  char* const heap = (char*)aligned_alloc(16, 256) + 256;
  __asm__ volatile(
      "mv t0, sp; lla sp, %0 + 256; addi sp, sp, -32; mv sp, t0;"
      "addi sp, sp, -16; sd %1, 0(sp); ld sp, 0(sp); addi sp, sp, -32; mv sp, t0"
      :
      : "i"(task), "r"(heap)
      : "t0", "memory");
  return 0;
}

int switch_and_leap(void) { return switch_stacks() + leap(); }

int main(void) {
  static volatile int done;
  if (vp_hart_id() == HART) done = 1 + DO();
  while (done == 0) {
  }
  return done - 1;
}
