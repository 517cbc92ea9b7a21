// The resident stub's halt handler; vp/halt.h has the protocol. Each hart has its own copy, with its addresses built in.
// It touches no memory but the PLIC and its channel: t0 and t1 are kept in two CSRs that the trap has just overwritten.
#include <vp/halt.h>
#include <vp/regs.h>

#define MACHINE_EXTERNAL 11

.macro acknowledge hart
  li t1, VP_HALT_ACKNOWLEDGED
  sw t1, 0(t0)
  // Stores to devices are performed in order, so the line is low before the PLIC looks at it again.
  li t0, VP_PLIC_BASE + VP_PLIC_CLAIM + VP_PLIC_CONTEXT_STRIDE * 2 * \hart
  li t1, VP_IRQ_COUNTER0 + VP_HALT_CHANNEL0 + \hart
  sw t1, 0(t0)
.endm

.macro handler hart
  .balign 256
  // Every other vector is an illegal instruction, so a trap that the program does not handle ends the run.
unhandled_trap\hart:
  .fill MACHINE_EXTERNAL, 4, 0
halt_handler\hart:
  csrw mtval, t0
  csrw mcause, t1
1:
  li t0, VP_PLIC_BASE + VP_PLIC_CLAIM + VP_PLIC_CONTEXT_STRIDE * 2 * \hart
  lw t1, 0(t0)
  li t0, VP_APMU_COUNTER0 + VP_COUNTER_STRIDE * (VP_HALT_CHANNEL0 + \hart)
  lw t1, 0(t0)
  slli t1, t1, 63 - VP_RESUME_BIT
  bltz t1, 3f
  acknowledge \hart
2:
  // A resume that comes before the wfi stays pending, and the wfi falls through.
  // The branch also keeps the next load from starting while the core sleeps.
  wfi
  csrr t1, mip
  slli t1, t1, 63 - MACHINE_EXTERNAL
  bgez t1, 2b
  j 1b
3:
  acknowledge \hart
  csrr t0, mtval
  csrr t1, mcause
  mret
.endm

  .text
  .option norelax
  .balign 256
  .globl halt_vectors
  .type halt_vectors, @object
halt_vectors:
.irp hart, 0, 1, 2, 3, 4, 5, 6, 7
.if \hart < VP_NUM_CORES
  handler \hart
.endif
.endr
