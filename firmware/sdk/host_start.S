// Start-up code of a program on the CVA6 cores. The loader has placed .data and zeroed .bss.
// Several harts may run one image. Each gets a stack; the main hart runs the constructors, and its return ends the run.
// No label is typed @function: gas 2.40 would tell GDB its size before relaxation, and so hide the next function.

#define STACK_SHIFT 20

  .section .vp_start, "ax"
  .globl _start
_start:
  .option push
  .option norelax
  la gp, __global_pointer$
  .option pop
  la tp, __tls_base
  csrr s0, mhartid
  la sp, __stack_top
  slli t0, s0, STACK_SHIFT
  sub sp, sp, t0

  addi s0, s0, -VP_MAIN_HART
  bnez s0, 1f
  call __libc_init_array
1:
  la t0, vp_inputs
  ld a0, 0(t0)
  ld a1, 8(t0)
  call main
  snez t0, a0
  seqz t1, s0
  or t0, t0, t1
  beqz t0, park  // Another hart ends the run only if it fails.
  tail exit
  .size _start, . - _start

  .text
  .globl _exit
_exit:
  slli a0, a0, 32  // The code as an unsigned 32-bit number, shifted left by one.
  srli a0, a0, 31
  ori a0, a0, 1
  sd a0, tohost, t0
park:
  wfi
  j park
  .size _exit, . - _exit

  .data
  .balign 8
  .weak tohost
tohost:
  .dword 0
  .size tohost, 8
  .globl vp_measure
vp_measure:
  .word 0
  .size vp_measure, 4
