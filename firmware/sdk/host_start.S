// Start-up code of a program on the CVA6 cores. The loader has placed .data and zeroed .bss.
// Several harts may run one image. Each gets a stack and thread-local storage. The main hart runs the constructors
// while the others wait, and its return ends the run. With VP_ONE_HART there is nothing to copy or to wait for.
// No label is typed @function: gas 2.40 would tell GDB its size before relaxation, and so hide the next function.

#define STACK_SHIFT 20
#define MSTATUS_FS_INITIAL 0x2000

  // For host.ld.
  .globl __harts
#ifdef VP_ONE_HART
  .set __harts, 1
#else
  .set __harts, 4
#endif

  .section .vp_start, "ax"
  .globl _start
_start:
  .option push
  .option norelax
  la gp, __global_pointer$
  .option pop
#ifdef __riscv_flen
  li t0, MSTATUS_FS_INITIAL
  csrs mstatus, t0
  fscsr zero
#endif
#ifdef VP_ONE_HART
  la tp, __tls_base
  csrr s0, mhartid
  la sp, __stack_top
  slli t0, s0, STACK_SHIFT
  sub sp, sp, t0

  addi s0, s0, -VP_MAIN_HART
  bnez s0, 1f
  call __libc_init_array
1:
#else
  csrr s0, mhartid
  la sp, __stack_top
  ld t0, stack_stride
  mul t0, t0, s0
  sub sp, sp, t0

  la tp, __tls_blocks
  ld t0, vp_tls_stride
  mul t0, t0, s0
  add tp, tp, t0
  la t0, __tls_base
  la t1, __tls_data_end
  mv t2, tp
1:
  bgeu t0, t1, 2f
  ld t3, 0(t0)
  sd t3, 0(t2)
  addi t0, t0, 8
  addi t2, t2, 8
  j 1b
2:
  addi s0, s0, -VP_MAIN_HART
  la t0, __preinit_array_start
  la t1, __init_array_end
  beq t0, t1, 4f  // With no constructor, a hart can do without the main one.
  bnez s0, 3f
  call __libc_init_array
  fence rw, w
  li t1, 1
  sw t1, constructed, t0
3:
  lw t1, constructed
  beqz t1, 3b
  fence r, rw
4:
#endif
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
#ifdef VP_REPEAT  // A co-runner that has ended well starts again, with its variables and arguments as they were at first.
  bnez a0, 2f
  la t0, __vp_variables
  la t1, __vp_variables_end
  la t2, __vp_first_values
1:
  ld t3, 0(t2)
  sd t3, 0(t0)
  addi t0, t0, 8
  addi t2, t2, 8
  bltu t0, t1, 1b
  tail _start
2:
#endif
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

#ifndef VP_ONE_HART
constructed:
  .word 0

  .section .rodata
  .balign 8
stack_stride:
  .dword __stack_stride
  .globl vp_tls_stride
vp_tls_stride:
  .dword __tls_stride
#endif
