// Takes the console's input up to a full stop, each character by a load right behind a wfi. The timer wakes the hart.
#include <stdint.h>
#include <vp/mmio.h>

#ifndef TICKS
#define TICKS 1500
#endif

int main(void) {
  volatile uint32_t* const data = vp_reg32(VP_UART_BASE + VP_UART_DATA);
  volatile uint64_t* const time = (volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIME);
  volatile uint64_t* const alarm = (volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIMECMP);
  __asm__ volatile("csrci mstatus, 8; csrs mie, %0" : : "r"(1 << 7));
  for (uint32_t character = 0;;) {
    *alarm = *time + TICKS;
    while ((*vp_reg32(VP_UART_BASE + VP_UART_LSR) & VP_UART_LSR_RECEIVED) == 0) continue;
    __asm__ volatile("wfi; lw %0, 0(%1)" : "=r"(character) : "r"(data) : "memory");
    *data = character;
    if (character == '.') return 0;
  }
}
