// Start-up code of the PE. The loader has placed .data; .bss is cleared here, since a release restarts the firmware.
// No label is typed @function: gas 2.40 would tell GDB its size before relaxation, and so hide the next function.
#include <vp/regs.h>

  .section .vp_start, "ax"
  .globl vp_pe_start
vp_pe_start:
  .option push
  .option norelax
  .option norvc
  nop  // The board never runs the first word.
#ifdef VP_ERRATA
  nop  // Two mark a raw image as linked for that.
#endif
  la gp, __global_pointer$
  .option pop
  la tp, __tls_base
  la sp, __stack_top
  la t0, __bss_start
  la t1, __bss_end
1:
  bgeu t0, t1, 2f
  sw zero, 0(t0)
  addi t0, t0, 4
  j 1b
2:
  call main

  // Firmware that returns holds the PE.
  li t0, VP_APMU_STATUS
  li t1, VP_APMU_STATUS_HOLD
  sw t1, 0(t0)
3:
  j 3b
  .size vp_pe_start, . - vp_pe_start
