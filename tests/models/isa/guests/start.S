// One binary for the platform, whose run ends at the store, and for QEMU's user mode, which goes on to the system call.
#define LINUX_EXIT 93
#define FPU_ON (1 << 13)

  .text
  .globl _start
_start:
  // QEMU starts with a stack, and with its FPU on.
  li t0, FPU_ON
  bnez sp, 1f
  csrs mstatus, t0
1:
  la sp, stack_top
  la tp, tls_base
  call main
  slli t0, a0, 1
  ori t0, t0, 1
  sd t0, tohost, t1
  li a7, LINUX_EXIT
  ecall

  .data
  .balign 8
  .globl tohost
tohost:
  .dword 0
