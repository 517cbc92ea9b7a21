// The way into and out of a breakpoint probe. It saves every register, as a kernel does.

.macro each_register operation
  .irp n, 1,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
  \operation x\n, 8 * \n(sp)
  .endr
.endm

  .text
  .balign 256
  .globl vp_probe_vector
  // Not typed @function, for the reason in host_start.S.
vp_probe_vector:
  addi sp, sp, -256
  each_register sd
  csrr a0, mepc
  csrr a1, mcause
  addi a2, sp, 8
  call vp_probe_trap
  csrw mepc, a0
  each_register ld
  addi sp, sp, 256
  mret
  .size vp_probe_vector, . - vp_probe_vector

  // A probed function returns here.
  .globl vp_probe_trampoline
vp_probe_trampoline:
  ebreak
