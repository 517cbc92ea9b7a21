// What all firmware of the PE needs.
#ifndef BOARD_PE_H_
#define BOARD_PE_H_

#include "soc.h"

_Noreturn void pe_main(uint32_t pc_error);

// cnt.rd
static inline uint32_t read_counter(unsigned index) {
  uint32_t value;
  __asm__ volatile(".insn r 7, 0, 0, %0, %1, zero" : "=r"(value) : "r"(index) : "memory");
  return value;
}

// cnt.wr
static inline void write_counter(unsigned index, uint32_t value) {
  __asm__ volatile(".insn s 7, 1, %1, 0(%0)" : : "r"(index), "r"(value) : "memory");
}

static inline uint32_t load_counter(unsigned index) { return COUNTER(index) & COUNT_BITS; }

static inline uint32_t pe_cycles(void) {
  uint32_t cycles;
  __asm__ volatile("csrr %0, mcycle" : "=r"(cycles));
  return cycles;
}

static inline void wait_for_go(uint32_t pc_error) {
  PE_PC_ERROR = pc_error;
  PE_STATE = PE_STARTED;
  while (PE_COMMAND != GO) {
  }
  PE_STATE = PE_GOING;
}

#endif  // BOARD_PE_H_
