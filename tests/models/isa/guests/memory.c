// Loads, stores and atomics of every width on every pair of edge operands.
#include "edges.h"

static uint64_t words[2];

int main(void) {
  FOR_EACH_EDGE(a) {
    FOR_EACH_EDGE(b) {
      __asm__ volatile(
          ".irp op, swap, add, xor, and, or, min, max, minu, maxu\n.irp width, w, d\n"
          " sd %0, (%2)\n amo\\op\\().\\width t0, %1, (%2)\n ld t0, (%2)\n.endr\n.endr\n"
          ".irp width, w, d\n"
          " sd %0, (%2)\n lr.\\width t0, (%2)\n sc.\\width t0, %1, (%2)\n sc.\\width t0, %0, (%2)\n ld t0, "
          "(%2)\n.endr\n"
          ".irp op, sb, sh, sw\n sd %0, 8(%2)\n \\op %1, 12(%2)\n ld t0, 8(%2)\n.endr\n"
          ".irp op, lb, lbu, lh, lhu, lw, lwu\n \\op t0, 8(%2)\n \\op t0, 12(%2)\n.endr"
          :
          : "r"(*a), "r"(*b), "r"(words)
          : "t0", "memory");
    }
  }
  return 0;
}
