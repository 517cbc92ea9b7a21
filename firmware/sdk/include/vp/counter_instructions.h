// The PE's four counter instructions, for stock GCC. Each takes 2 cycles, and a wait longer if it has to.
// They clobber memory, so that the compiler keeps them in order with stores to registers and to the DSPM.
#ifndef VP_COUNTER_INSTRUCTIONS_H_
#define VP_COUNTER_INSTRUCTIONS_H_

#include <stdint.h>

// cnt.rd: bits 30:0 of a counter; pending reads as 0. An index of 32 or more reads 0.
static inline uint32_t vp_counter_read(unsigned index) {
  uint32_t value;
  __asm__ volatile(".insn r 0x07, 0, 0, %0, %z1, x0" : "=r"(value) : "rJ"(index) : "memory");
  return value;
}

// cnt.wr: sets bits 30:0 of a counter and leaves pending alone. An event in the same cycle is lost.
static inline void vp_counter_write(unsigned index, uint32_t value) {
  __asm__ volatile(".insn s 0x07, 1, %z1, 0(%z0)" : : "rJ"(index), "rJ"(value) : "memory");
}

// cnt.wfp: waits until a counter in the mask is pending, returns those that are, and clears their pending bits.
// There is no timeout: a mask of 0 waits forever.
static inline uint32_t vp_wait_pending(uint32_t mask) {
  uint32_t pending;
  __asm__ volatile(".insn r 0x07, 2, 0, %0, %z1, x0" : "=r"(pending) : "rJ"(mask) : "memory");
  return pending;
}

// cnt.wfo: waits until a counter in the mask has its overflow bit set, and returns those that have. It clears nothing.
static inline uint32_t vp_wait_overflow(uint32_t mask) {
  uint32_t overflowed;
  __asm__ volatile(".insn r 0x07, 2, 1, %0, %z1, x0" : "=r"(overflowed) : "rJ"(mask) : "memory");
  return overflowed;
}

#endif  // VP_COUNTER_INSTRUCTIONS_H_
