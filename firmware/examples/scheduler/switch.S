// The trap vector: saves the running task, lets scheduler.c choose, and resumes that one. All share gp and tp.
#include "frame.h"

.macro move_registers integer, float
  .irp n, 1,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
  \integer x\n, 8 * \n(sp)
  .endr
#ifdef __riscv_flen
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
  \float f\n, 8 * (FRAME_F0 + \n)(sp)
  .endr
#endif
.endm

  .text
  .balign 4
  .globl trap_vector
trap_vector:
  addi sp, sp, -8 * FRAME_WORDS
  move_registers sd, fsd
  csrr t0, mepc
  sd t0, 8 * FRAME_PC(sp)
#ifdef __riscv_flen
  frcsr t0
  sd t0, 8 * FRAME_FCSR(sp)
#endif

  mv a0, sp
  call handle_trap
  mv sp, a0

#ifdef __riscv_flen
  ld t0, 8 * FRAME_FCSR(sp)
  fscsr t0
#endif
  ld t0, 8 * FRAME_PC(sp)
  csrw mepc, t0
  move_registers ld, fld
  addi sp, sp, 8 * FRAME_WORDS
  mret
