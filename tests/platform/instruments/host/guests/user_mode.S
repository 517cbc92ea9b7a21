// Semihosting in user mode, with no stack, from an execute-only gigapage that maps DRAM to address 0.
.macro semihost operation, parameter
  li a0, \operation
  la a1, \parameter
  .option push
  .option norvc
  slli zero, zero, 31
  ebreak
  srai zero, zero, 7
  .option pop
.endm

  .globl _start
_start:
  li t0, -1
  csrw pmpaddr0, t0
  csrwi pmpcfg0, 0x1F
  la t0, table
  srli t0, t0, 12
  li t1, 8 << 60
  or t0, t0, t1
  csrw satp, t0
  la t0, user - 0x40000000
  li t1, 0x40000000
  sub t0, t0, t1
  csrw mepc, t0
  li t0, 3 << 11
  csrc mstatus, t0
  mret
user:
  semihost 0x04, text
  semihost 0x08, minus
  beqz a0, user
  li t0, 1
  bne a0, t0, user
  semihost 0x18, good

  .balign 8
minus: .dword -1
good: .dword 0x20026, 0
text: .string "paged\n"
  .balign 4096
table: .dword 0x80000000 >> 2 | 0x59
