// What the harts run before Linux: Debian's OpenSBI, and an entry that gives it the hart's number and the device tree.
#include "layout.h"

#define SOFTWARE_INTERRUPT 8

  .section .opensbi, "awx"
  .type opensbi, @function
opensbi:
  .incbin OPENSBI_FILE
  .size opensbi, . - opensbi

  // OpenSBI keeps all up to the next power of two from the kernel, and so this too.
  .text
  .globl _start
  .type _start, @function
_start:
  csrr a0, mhartid
  beqz a0, 2f
  // The others sleep until the kernel starts them. So hart 0 wins OpenSBI's lottery, and CPU n is hart n.
  csrwi mie, SOFTWARE_INTERRUPT
1:
  wfi
  csrr t0, mip
  andi t0, t0, SOFTWARE_INTERRUPT
  beqz t0, 1b
2:
  li a1, VP_LINUX_TREE
  li t0, VP_LINUX_OPENSBI
  jr t0
