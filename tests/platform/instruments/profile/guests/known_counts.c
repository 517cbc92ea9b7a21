// sweep(buffer, lines) makes one load from each of so many lines that no cache holds, with no access near either end.
#include <stdint.h>

__asm__(
    ".macro pause\n  li t0, 30\n9: addi t0, t0, -1\n  bnez t0, 9b\n.endm\n"
    ".text\n.globl sweep\n.type sweep, @function\n"
    "sweep:\n  pause\n"
    "1: ld t1, 0(a0)\n  add a0, a0, t1\n  addi a0, a0, 64\n  addi a1, a1, -1\n  bnez a1, 1b\n"
    "  pause\n  ret\n"
    ".size sweep, . - sweep\n");
void sweep(const char* buffer, long lines);

static char buffer[64 * 256] __attribute__((aligned(64)));

int main(void) {
  const char* next = buffer;
  for (long lines = 10; lines <= 50; lines += 10) {
    sweep(next, lines);
    next += 64 * lines;
  }
  return 0;
}
