// Start-up code of the PE.
  .section .text.start, "ax"
  .globl _start
_start:
  .option push
  .option norvc
  .option norelax
  nop  // The board never runs the first word.
  nop
  la sp, _stack
  .option pop
  // That address came from the PC, and this one does not. pe_main() gets the difference.
  lui t0, %hi(_stack)
  addi t0, t0, %lo(_stack)
  sub a0, sp, t0
  call pe_main
