// Start-up code of all four harts: hart 0 comes from the debugger, and the others from the boot ROM.
#define MSTATUS_FS 0x6000
#define STACK_SHIFT 12

  .section .text.start, "ax"
  .globl _start
_start:
  li t0, MSTATUS_FS
  csrs mstatus, t0
  csrr a0, mhartid
  la sp, _stack
  slli t0, a0, STACK_SHIFT
  add sp, sp, t0
  bnez a0, 1f

  call set_up_board
  call main
  slli a0, a0, 1
  ori a0, a0, 1
  sd a0, tohost, t0
  j sleep
1:
  call start_other_hart

  // It uses no register, so an interrupt handler may send a hart here and bring it back.
  .globl sleep
sleep:
  wfi
  j sleep

  .section .tohost, "aw"
  .globl tohost, fromhost
tohost:
  .dword 0
  .balign 64
fromhost:
  .dword 0
