// Three jobs, each of which a long trap follows before any other instruction commits.
  .globl main
main:
  la t0, handler
  csrw mtvec, t0
  li t2, 3
1:
  call step
yield:
  ecall
  addi t2, t2, -1
  bnez t2, 1b
  li a0, 0
  tail _exit

step:
  ret

  .balign 4
handler:
  li t0, 500
1:
  addi t0, t0, -1
  bnez t0, 1b
  csrr t0, mepc
  addi t0, t0, 4
  csrw mepc, t0
  mret
