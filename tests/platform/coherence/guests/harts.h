// What the coherence tests' programs share, with each other and with the host that checks them.
#ifndef VP_TESTS_HARTS_H_
#define VP_TESTS_HARTS_H_

#include <stdint.h>

static inline uint32_t next_random(uint32_t* state) {
  *state = *state * 1664525U + 1013904223U;
  return *state >> 12;
}

#ifndef __cplusplus
#include <vp/host.h>
#include <vp/mmio.h>
#include <vp/parameter.h>
#ifdef VP_HAS_DMA
#include <vp/dma.h>
#endif

static inline void fence(void) { __asm__ volatile("fence" : : : "memory"); }

// The `number`th meeting of all harts, from 1. It is in the SRAM, so it does not lean on what is being tested.
static inline void meet(uint32_t number) {
  fence();
  __atomic_fetch_add(vp_reg32(VP_SRAM_BASE), 1, __ATOMIC_RELAXED);
  while (*vp_reg32(VP_SRAM_BASE) < number * VP_NUM_CORES) {
  }
  fence();
}
#endif

#endif  // VP_TESTS_HARTS_H_
