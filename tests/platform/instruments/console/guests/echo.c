// Sleeps until the UART interrupts, and echoes each character, with letters in upper case and ^ for a control key.
// Exits at a full stop or at Ctrl-D, unless it is built with -DDEAF_TO_THE_END.
#include <ctype.h>
#include <stdio.h>
#include <vp/mmio.h>

static volatile uint32_t* uart(unsigned offset) { return vp_reg32(VP_UART_BASE + offset); }
static volatile uint32_t* plic(unsigned offset) { return vp_reg32(VP_PLIC_BASE + offset); }

// As drivers do, it is slow to start, and discards what has arrived.
static void set_up(void) {
  for (volatile unsigned turn = 0; turn < 1000; ++turn) {
  }
  puts("starting");
  *uart(VP_UART_IIR) = 0x87;
  (void)*uart(VP_UART_LSR);
  (void)*uart(VP_UART_DATA);
  *plic(VP_PLIC_PRIORITY + 4 * VP_IRQ_UART) = 1;
  *plic(VP_PLIC_ENABLE) = 1 << VP_IRQ_UART;
  __asm__ volatile("csrs mie, %0" : : "r"(1 << 11));
  *uart(VP_UART_IER) = 1;
  printf("ready>");
}

int main(void) {
  set_up();
  for (;;) {
    // Without the fence, the next load is retried every four cycles while the hart sleeps.
    __asm__ volatile("wfi; fence");
    const uint32_t source = *plic(VP_PLIC_CLAIM);
    while ((*uart(VP_UART_LSR) & VP_UART_LSR_RECEIVED) != 0) {
      const int character = (int)*uart(VP_UART_DATA);
      character < ' ' && character != '\n' ? printf("^%c", '@' + character) : putchar(toupper(character));
#ifndef DEAF_TO_THE_END
      if (character == '.' || character == 4) return 0;
#endif
    }
    *plic(VP_PLIC_CLAIM) = source;
  }
}
