// memset and memcpy by 64-bit words; picolibc's go by bytes. Every access is aligned, as CVA6 demands.
// In assembly, so that they take the same cycles whatever the program's flags.

  .option norelax  // See host_start.S on the sizes of functions.

  .section .text.memset, "ax"
  .weak memset
  .type memset, @function
memset:
  mv a3, a0      // The next byte.
  add a4, a0, a2 // The end.
  li t0, 16
  bltu a2, t0, .Lset_tail
  andi a1, a1, 0xFF
  li t0, 0x0101010101010101
  mul a1, a1, t0
.Lset_head:
  andi t0, a3, 7
  beqz t0, .Lset_words
  sb a1, 0(a3)
  addi a3, a3, 1
  j .Lset_head
.Lset_words:
  andi a5, a4, -8
1:
  sd a1, 0(a3)
  addi a3, a3, 8
  bltu a3, a5, 1b
.Lset_tail:
  beq a3, a4, 2f
1:
  sb a1, 0(a3)
  addi a3, a3, 1
  bltu a3, a4, 1b
2:
  ret
  .size memset, . - memset

  .section .text.memcpy, "ax"
  .weak memcpy
  .type memcpy, @function
memcpy:
  mv a3, a0
  add a4, a0, a2
  li t0, 16
  bltu a2, t0, .Lcopy_tail
.Lcopy_head:
  andi t0, a3, 7
  beqz t0, .Lcopy_words
  lbu t0, 0(a1)
  sb t0, 0(a3)
  addi a1, a1, 1
  addi a3, a3, 1
  j .Lcopy_head
.Lcopy_words:
  andi a5, a4, -8
  andi a2, a1, 7
  bnez a2, .Lcopy_shifted
1:
  ld t0, 0(a1)
  addi a1, a1, 8
  sd t0, 0(a3)
  addi a3, a3, 8
  bltu a3, a5, 1b
  j .Lcopy_tail
.Lcopy_shifted:  // Each word is made of two of the source's, which begins a2 bytes into the first.
  sub a1, a1, a2
  slli a6, a2, 3
  neg a7, a6     // Shifts count modulo 64.
  ld t0, 0(a1)
1:
  srl t1, t0, a6
  ld t0, 8(a1)
  addi a1, a1, 8
  sll t2, t0, a7
  or t1, t1, t2
  sd t1, 0(a3)
  addi a3, a3, 8
  bltu a3, a5, 1b
  add a1, a1, a2
.Lcopy_tail:
  beq a3, a4, 2f
1:
  lbu t0, 0(a1)
  addi a1, a1, 1
  sb t0, 0(a3)
  addi a3, a3, 1
  bltu a3, a4, 1b
2:
  ret
  .size memcpy, . - memcpy
