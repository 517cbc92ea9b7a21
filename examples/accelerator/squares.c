#include <stdio.h>
#include <vp/host.h>
#include <vp/mmio.h>

enum { kArray, kWords, kStart, kDone, kCount = 256 };
static uint32_t array[kCount] __attribute__((aligned(64)));

int main(void) {
  volatile uint32_t* const registers = vp_reg32(VP_PLUGIN_ACC_ADDRESS);
  for (unsigned i = 0; i < kCount; ++i) array[i] = i;
  __asm__ volatile("fence.i"
                   :
                   :
                   : "memory");  // Writes the data cache back and empties it: a bus master does not see it.
  vp_measure_begin();
  registers[kArray] = (uintptr_t)array;
  registers[kWords] = kCount;
  registers[kStart] = 1;
  const unsigned irq = VP_PLUGIN_ACC_INTERRUPT;
  while ((*vp_reg32(VP_PLIC_BASE + VP_PLIC_PENDING + irq / 32 * 4) >> irq % 32 & 1) == 0) continue;
  registers[kDone] = 0;
  vp_measure_end();
  uint32_t sum = 0;
  for (unsigned i = 0; i < kCount; ++i) sum += array[i];
  printf("the squares sum to %u\n", (unsigned)sum);
}
