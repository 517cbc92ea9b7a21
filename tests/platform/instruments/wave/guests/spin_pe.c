// Stores a word through the APMU's own bus, and then polls in a loop whose turns the C++ twin would skip.
#include <vp/mmio.h>

int main(void) {
  *vp_reg32(VP_SRAM_BASE + 16) = 0xFEED;
  for (;;) {
    uint32_t cycle;
    __asm__ volatile("csrr %0, mcycle" : "=r"(cycle));
    if (cycle > 100000000) return 0;
  }
}
