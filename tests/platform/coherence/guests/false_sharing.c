// Random accesses of all harts to the same few lines. A word only grows, so no hart may ever see one go back.
#include "false_sharing.h"

VP_PARAMETER(seed) = 1;

_Alignas(2048) volatile uint32_t pool[POOL_WORDS];

static void add_by_reservation(volatile uint32_t* word) {
  uint32_t seen = *word;
  while (!__atomic_compare_exchange_n(word, &seen, seen + 1, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

#ifdef VP_HAS_DMA
// Hart 0 has the engine read its word back, and then write the line's other half while all go on.
static bool share_with_dma(unsigned hart, struct Step step, uint32_t own) {
  static volatile uint32_t copied[2] __attribute__((aligned(VP_DMA_BEAT_BYTES)));
  static uint32_t written[POOL_LINES];
  static uint32_t seen[VP_NUM_CORES][POOL_LINES];
  volatile uint32_t* const line = &pool[word_of(step.line, 0, VP_NUM_CORES)];
  const uint32_t value = line[DMA_WORD];
  if (value < seen[hart][step.line]) return false;
  seen[hart][step.line] = value;
  if (hart != 0) return true;
  vp_dma_finish();
  if (step.action % 2 == 0 && !(vp_dma_copy(copied, line, sizeof copied, 0) && vp_dma_finish() && copied[0] == own))
    return false;
  return vp_dma_fill(&line[DMA_WORD], ++written[step.line], VP_DMA_BEAT_BYTES, 0);
}
#endif

int main(void) {
  const unsigned hart = vp_hart_id();
  uint32_t random = vp_param_seed * VP_NUM_CORES + hart;
  uint32_t seen[POOL_LINES][VP_NUM_CORES] = {0};
  for (unsigned count = 0; count < STEPS; ++count) {
    const struct Step step = next_step(&random);
    volatile uint32_t* const word = &pool[word_of(step.line, hart, VP_NUM_CORES)];
    uint32_t* const own = &seen[step.line][hart];
#ifdef VP_HAS_DMA
    // Or the others would be done long before hart 0.
    static volatile unsigned pace;
    if (hart == 0) pace = count;
    while (pace < count) {
    }
    if (!share_with_dma(hart, step, *own)) return __LINE__;
#endif
    if (step.action == kAddByAtomic) {
      if (__atomic_fetch_add(word, 1, __ATOMIC_RELAXED) != (*own)++) return __LINE__;
    } else if (step.action == kAddByReservation) {
      add_by_reservation(word);
      ++*own;
    } else if (step.action == kStoreByte) {
      *own += 1 << 16;
      ((volatile uint8_t*)word)[2] = *own >> 16;
    } else if (step.action == kStore || step.action == kStoreTwice) {
      *word = ++*own;
      if (step.action == kStoreTwice) *word = *own = *word + 1;
    } else if (step.action == kFlushOrFence) {
      if (step.line == POOL_LINES - 1) __asm__ volatile("fence.i" : : : "memory");
      fence();
    } else if (step.action == kLoadOwn) {
      if (*word != *own) return __LINE__;
    } else {
      const unsigned owner = (step.action + step.line) % VP_NUM_CORES;
      const uint32_t value = pool[word_of(step.line, owner, VP_NUM_CORES)];
      if (value < seen[step.line][owner]) return __LINE__;
      seen[step.line][owner] = value;
    }
  }
  meet(1);
  if (hart != 0) return 0;
  for (volatile unsigned pause = 0; pause < 100; ++pause) {  // The others park, and the links fall silent.
  }
  return 0;
}
