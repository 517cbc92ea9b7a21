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
// 1, for a stressor that reads: each load is already waiting when the one before it ends.
#ifndef STRESSOR_STREAMS
#define STRESSOR_STREAMS 0
#endif

#define WORDS (STRESSOR_BYTES / sizeof(uint64_t))
#define WORDS_PER_LINE 8

// Enough to fill the core's part of the LLC, so that each later miss evicts a line like its own.
VP_PARAMETER(warm_up_accesses) = 0;
// Not 0: measure this many accesses and end the run.
VP_PARAMETER(accesses) = 0;

static volatile uint64_t buffer[WORDS] __attribute__((aligned(64)));

// The core holds 8 instructions, and stalls on a register that a load has yet to write. So this loop has only three,
// and discards what it loads.
static uint64_t stream(uint64_t word, uint64_t accesses) {
  while (accesses != 0) {
    const uint64_t lines_left = (WORDS - word) / WORDS_PER_LINE;
    const uint64_t lines = accesses < lines_left ? accesses : lines_left;
    const uint64_t end = word + lines * WORDS_PER_LINE;
    for (volatile uint64_t* line = &buffer[word]; line != &buffer[end]; line += WORDS_PER_LINE) {
      __asm__ volatile("ld zero, %0" : : "m"(*line));
    }
    accesses -= lines;
    word = end % WORDS;
  }
  return word;
}

// Returns where the next sweep goes on.
__attribute__((noinline)) static uint64_t sweep(uint64_t word, uint64_t accesses) {
  if (STRESSOR_STREAMS && !STRESSOR_WRITES) return stream(word, accesses);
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
  say_warm();
  const uint32_t accesses = vp_param_accesses;
  if (accesses == 0) sweep(word, UINT64_MAX);
  vp_measure_begin();
  sweep(word, accesses);
  vp_measure_end();
  return 0;
}
