// The boot ROM. A hart sleeps here with mie = 0: its supervisor line from the PLIC ends a wfi all the same.
#include <vp/boot_regs.h>
#include <vp/regs.h>

  .text
  .globl boot_rom
boot_rom:
  csrr a0, mhartid
  slli t0, a0, 1
  addi t0, t0, 1  // The hart's supervisor context.
  li t1, VP_PLIC_CONTEXT_STRIDE
  mul t1, t1, t0
  li t2, VP_PLIC_BASE + VP_PLIC_CLAIM
  add t1, t1, t2  // Its claim register.
  li t2, VP_PLIC_ENABLE_STRIDE
  mul t0, t0, t2
  li t2, VP_PLIC_BASE + VP_PLIC_ENABLE
  add t0, t0, t2  // Its first enable word.
  li t2, VP_ROM_FIRST_COUNTER_HART
  bgeu a0, t2, 2f

  li t2, VP_IRQ_MAILBOX
1:
  wfi
  lw t3, 0(t1)
  bne t3, t2, 1b
  j 3f

  // As on the board, there is no claim, so the source stays pending.
2:
  addi t2, a0, VP_IRQ_COUNTER0 - VP_ROM_FIRST_COUNTER_HART
  wfi

3:
  sw t2, 0(t1)
  sw zero, 0(t0)
  li t0, VP_MAILBOX_BASE
  sw zero, VP_MAILBOX_FLAG(t0)
  lwu t0, VP_MAILBOX_ENTRY(t0)
  jr t0
  .size boot_rom, . - boot_rom
