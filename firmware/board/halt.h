// The halt handler. It sends a halted hart to the loop at `sleep`, which the program must have.
#ifndef BOARD_HALT_H_
#define BOARD_HALT_H_

#include "regulation.h"

#define MIE_EXTERNAL 0x800
#define MSTATUS_MIE 0x8

extern const char sleep[];

static unsigned hart_id(void) {
  unsigned hart;
  __asm__("csrr %0, mhartid" : "=r"(hart));
  return hart;
}

// The boot ROM has left the sources of counters 0 and 1 pending, so an interrupt may come without a command.
__attribute__((interrupt, aligned(4))) static void on_interrupt(void) {
  const unsigned hart = hart_id();
  const uint32_t source = PLIC_CLAIM(2 * hart);
  const uint32_t command = COUNTER(hart);
  if ((command & ACKNOWLEDGED) == 0) {
    if ((command & RESUME_BIT) != 0) {
      __asm__ volatile("csrr t0, mscratch; csrw mepc, t0" : : : "t0");
    } else {
      __asm__ volatile("csrrw t0, mepc, %0; csrw mscratch, t0" : : "r"(sleep) : "t0");
    }
    COUNTER(hart) = ACKNOWLEDGED;
  }
  PLIC_CLAIM(2 * hart) = source;
}

static void obey_pe(unsigned hart) {
  const unsigned source = COUNTER_SOURCE(hart);
  COUNTER(hart) = ACKNOWLEDGED;
  EVENT_INFO(hart) = INTERRUPT_ENABLE;
  PLIC_PRIORITY(source) = 7;
  PLIC_THRESHOLD(2 * hart) = 6;
  PLIC_ENABLE(2 * hart, source / 32) = 1U << source % 32;
  __asm__ volatile("csrw mtvec, %0; csrs mie, %1; csrs mstatus, %2"
                   :
                   : "r"(on_interrupt), "r"(MIE_EXTERNAL), "r"(MSTATUS_MIE)
                   : "memory");
}

#endif  // BOARD_HALT_H_
