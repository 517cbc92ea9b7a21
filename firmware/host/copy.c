// Copies one array to another, 8 bytes at a time. Each 16 bytes cost two L1 fills and a write-back, and until the
// arrays wrap, every fourth fill misses the LLC. COPY_BYTES is the size of each array.
#include <vp/host.h>
#include <vp/parameter.h>

#ifndef COPY_BYTES
#define COPY_BYTES (256 * 1024)
#endif
// A pause before the measured region, in which a regulator's bucket fills up.
#ifndef COPY_REST_CYCLES
#define COPY_REST_CYCLES 0
#endif
// Once the L1 is full, its replacement takes this long to settle at one write-back for two fills.
#ifndef COPY_WARM_UP_WORDS
#define COPY_WARM_UP_WORDS 4608
#endif

#define WORDS (COPY_BYTES / sizeof(uint64_t))

VP_PARAMETER(accesses) = 2048;

static volatile uint64_t source[WORDS] __attribute__((aligned(64)));
static volatile uint64_t target[WORDS] __attribute__((aligned(64)));

// Returns where the next copy goes on.
__attribute__((noinline)) static uint64_t copy(uint64_t word, uint64_t words) {
  while (words != 0) {
    const uint64_t end = words < WORDS - word ? word + words : WORDS;
    words -= end - word;
    for (; word != end; ++word) target[word] = source[word];
    word %= WORDS;
  }
  return word;
}

int main(void) {
  const uint64_t word = copy(0, COPY_WARM_UP_WORDS);
  const uint32_t words = vp_param_accesses;
  const uint64_t rested = vp_cycle() + COPY_REST_CYCLES;
  while (vp_cycle() < rested) {
  }
  vp_measure_begin();
  copy(word, words);
  vp_measure_end();
  return 0;
}
