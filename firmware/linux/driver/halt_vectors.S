// SPDX-License-Identifier: GPL-2.0-only
// A trap vector for each hart, which serves its halts and passes all else to the kernel's; vp/halt.h has the protocol.
// The kernel's own path for an interrupt would cost a core more reads than a period's budget. This one touches two
// lines of data, and keeps t0 and t1 in two CSRs whose values it knows.
#include <asm/csr.h>
#include <vp/halt.h>

#include "halt.h"

#define OVERFLOW_BIT 30
#define CLAIM (VP_PLIC_CLAIM - VP_PLIC_THRESHOLD)
#define SOURCE VP_IRQ_COUNTER0 + VP_HALT_CHANNEL0 + \hart
#define CHANNEL(field) apmu_channels + CHANNEL_BYTES * \hart + field

// Leaves the channel's value in t1, and makes t0 negative if that is a command.
.macro read_channel hart
  ld t0, CHANNEL(CHANNEL_COUNTER)
  lw t1, 0(t0)
  slli t0, t1, 63 - OVERFLOW_BIT
.endm

// Leaves the PLIC's context in t0.
.macro acknowledge hart
  ld t0, CHANNEL(CHANNEL_COUNTER)
  li t1, VP_HALT_ACKNOWLEDGED
  sw t1, 0(t0)
  // Stores to devices are performed in order, so the line is low before the PLIC looks at it again.
  ld t0, CHANNEL(CHANNEL_CONTEXT)
  li t1, SOURCE
  sw t1, CLAIM(t0)
.endm

.macro vectors hart
  .org apmu_halt_vectors + VECTOR_BYTES * \hart
  .option push
  .option norvc
  .rept IRQ_S_EXT
  j handle_exception
  .endr
  .option pop
  csrw stval, t0
  csrw scause, t1
  read_channel \hart
  bgez t0, .Lother\hart
.Lcommand\hart:
  // No other source has its priority, so this claims the command, unless that is put off or still on its way.
  ld t0, CHANNEL(CHANNEL_CONTEXT)
  lw t0, CLAIM(t0)
  addi t0, t0, -(SOURCE)
  bnez t0, .Lgive_back\hart
  slli t1, t1, 63 - VP_RESUME_BIT
  bltz t1, .Lresume\hart
  acknowledge \hart
  // Other devices wait until the resume.
  li t1, VP_PLIC_MAX_PRIORITY - 1
  sw t1, 0(t0)
  lla t0, CHANNEL(0)
  sw t1, CHANNEL_IS_HALTED(t0)
  lw t1, CHANNEL_HALTS(t0)
  addi t1, t1, 1
  sw t1, CHANNEL_HALTS(t0)
.Lhalted\hart:
  // So do the timer and other harts. OpenSBI still takes their interrupts, and makes ours pending.
  li t1, 1 << IRQ_S_EXT
  csrrw t1, sie, t1
.Lsleep\hart:
  // A resume that comes before the wfi stays pending, and the wfi falls through.
  wfi
  csrr t0, sip
  slli t0, t0, 63 - IRQ_S_EXT
  bgez t0, .Lsleep\hart
  csrw sie, t1
  read_channel \hart
  bltz t0, .Lcommand\hart
  j .Lhalted\hart
.Lresume\hart:
  acknowledge \hart
  sw zero, 0(t0)
  sw zero, CHANNEL(CHANNEL_IS_HALTED), t0
  csrr t0, stval
  csrr t1, scause
  sret
.Lgive_back\hart:
  // A device's line stays high, so the kernel can claim it again.
  addi t1, t0, SOURCE
  ld t0, CHANNEL(CHANNEL_CONTEXT)
  sw t1, CLAIM(t0)
.Lother\hart:
  li t1, CAUSE_IRQ_FLAG | IRQ_S_EXT
  csrrw t1, scause, t1
  csrrw t0, stval, zero
  j handle_exception
.endm

  // The linker puts this section within a jump of handle_exception.
  .section .text.hot, "ax"
  // gp may be a process's.
  .option norelax
  .balign VECTOR_BYTES
  // The platform takes a sleep within this symbol for a halt.
  .globl apmu_halt_vectors
  .type apmu_halt_vectors, @function
apmu_halt_vectors:
.irp hart, 0, 1, 2, 3, 4, 5, 6, 7
  vectors \hart
.endr
  .size apmu_halt_vectors, . - apmu_halt_vectors
