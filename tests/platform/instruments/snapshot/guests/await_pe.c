// Prints what busy_pe.c has left.
#include <stdio.h>
#include <vp/mmio.h>
#include <vp/regs.h>

int main(void) {
  while (*vp_reg32(VP_SRAM_BASE + 132) == 0) {
  }
  printf("%x\n", (unsigned)*vp_reg32(VP_SRAM_BASE + 132));
  return 0;
}
