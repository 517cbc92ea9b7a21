// An endless sweep over a private buffer, with one 8-byte access to each 64-byte line. That stride uses a quarter of
// the L1's sets, so practically every access misses it. STRESSOR_BYTES and STRESSOR_WRITES choose the kind.
#include <vp/host.h>
#include <vp/parameter.h>

#include "warm_up.h"

#ifndef STRESSOR_BYTES
#define STRESSOR_BYTES (512 * 1024)
#endif
#ifndef STRESSOR_WRITES
#define STRESSOR_WRITES 1
#endif

#define WORDS (STRESSOR_BYTES / sizeof(uint64_t))
#define WORDS_PER_LINE 8

// Enough to fill the core's part of the LLC, so that each later miss evicts a line like its own.
VP_PARAMETER(warm_up_accesses) = 0;
// Not 0: measure this many accesses and end the run.
VP_PARAMETER(accesses) = 0;

static volatile uint64_t buffer[WORDS] __attribute__((aligned(64)));

// Returns where the next sweep goes on.
__attribute__((noinline)) static uint64_t sweep(uint64_t word, uint64_t accesses) {
  for (; accesses != 0; --accesses) {
    if (STRESSOR_WRITES) {
      buffer[word] = word;
    } else {
      (void)buffer[word];
    }
    word = word + WORDS_PER_LINE < WORDS ? word + WORDS_PER_LINE : 0;
  }
  return word;
}

int main(void) {
  const uint64_t word = sweep(0, vp_param_warm_up_accesses);
  *warm_flag(vp_hart_id()) = 1;
  const uint32_t accesses = vp_param_accesses;
  if (accesses == 0) sweep(word, UINT64_MAX);
  vp_measure_begin();
  sweep(word, accesses);
  vp_measure_end();
  return 0;
}
