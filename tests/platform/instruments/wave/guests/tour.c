// Touches each kind of signal: known stores, a counter that overflows, a trap, and a nap on the timer.
#include <unistd.h>

#include "../../../sim/guests/monitor.h"

static volatile uint64_t lines[6][8];

__attribute__((naked, aligned(4))) static void skip_instruction(void) {
  __asm__ volatile("csrr t0, mepc; addi t0, t0, 4; csrw mepc, t0; mret");
}

int main(void) {
  if (vp_hart_id() != 0) return (int)lines[vp_hart_id()][0];
  *vp_counter_reg(3, VP_COUNTER_VALUE) = VP_COUNTER_OVERFLOW - 2;
  count(3, VP_PORT_CORE_SPU0, VP_SPU_READ_REQUEST << 4 | 0xF, 0, 1U << VP_INFO_IRQ_ENABLE_SHIFT);
  *vp_reg32(VP_SRAM_BASE + 4) = 0xC0FFEE42;
  lines[0][1] = *vp_reg32(VP_SRAM_BASE + 4);
  for (unsigned line = 0; line < 6; ++line) lines[line][0] = 0;
  __asm__ volatile("csrw mtvec, %0; ecall" : : "r"(skip_instruction) : "t0");

  volatile uint64_t* const time = (volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIME);
  volatile uint64_t* const alarm = (volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIMECMP);
  *alarm = *time + 200;
  (void)*alarm;
  __asm__ volatile("csrs mie, %0; wfi" : : "r"(0x80));
  // Not through the C library, whose lock is an atomic: the R beat of one is on a tile's pins, but not on its link.
  *vp_reg32(VP_UART_BASE) = 'o';
  *vp_reg32(VP_UART_BASE) = 'k';
  _exit(0);
}
