// Where the debugger resumes hart 0, and where the boot ROM sends the others. The loader has placed all data.
#include <vp/regs.h>

#define STACK_SHIFT 12

  .section .start, "ax"
  .option push
  .option norvc
  .option norelax
  .globl _start
_start:
  j reset
  // The workloads call these two by address.
  j example_mark
  j example_exit
  .option pop

reset:
  csrw mie, zero
  csrr a0, mhartid
  addi t0, a0, 1
  slli t0, t0, STACK_SHIFT
  la sp, stacks
  add sp, sp, t0
  j example_main

  .data
  .balign 16
stacks:
  .zero VP_NUM_CORES << STACK_SHIFT

  .section .tohost, "aw"
  .balign 8
  .globl tohost
tohost:
  .dword 0
  .size tohost, 8
