// Pairs of harts run each litmus test many times, on fresh lines in random states and after random delays.
// The host judges the outcomes.
#include "litmus.h"

#include "harts.h"

VP_PARAMETER(seed) = 1;

struct Line {
  _Alignas(16) volatile uint32_t word;
};
static struct Line lines[kLitmusCount][LITMUS_ROUNDS][VP_MAX_CORES / 2][2];

// Two digits for each hart, the first read in the tens.
uint8_t outcomes[VP_MAX_CORES][kLitmusCount][LITMUS_ROUNDS];

// Returns what it read, and 1 in the units if it stored that plus 2.
static inline uint32_t try_add(volatile uint32_t* word) {
  uint32_t seen;
  uint32_t failed;
  __asm__ volatile("lr.w %0, (%2); addi %1, %0, 2; sc.w %1, %1, (%2)"
                   : "=&r"(seen), "=&r"(failed)
                   : "r"(word)
                   : "memory");
  return 10 * seen + (failed == 0);
}

static inline uint32_t read_both(volatile uint32_t* first, volatile uint32_t* second) {
  const uint32_t seen = *first;
  fence();
  return 10 * seen + *second;
}

static inline void set(volatile uint32_t* word) {
#ifdef VP_HAS_DMA
  if (vp_hart_id() == 0) {
    vp_dma_fill(word, 1, VP_DMA_BEAT_BYTES, 0);
    vp_dma_finish();
    return;
  }
#endif
  *word = 1;
}

static uint32_t run(enum Litmus test, unsigned side, volatile uint32_t* x, volatile uint32_t* y) {
  volatile uint32_t* const own = side == 0 ? x : y;
  volatile uint32_t* const other = side == 0 ? y : x;
  uint32_t seen = 0;
  switch (test) {
    case kMessagePassing:
      if (side == 1) return read_both(y, x);
      set(x);
      fence();
      set(y);
      return 0;
    case kMessagePassingByAtomics:
      if (side == 1) {
        __asm__ volatile("amoor.w.aq %0, zero, (%1)" : "=r"(seen) : "r"(y) : "memory");
        return 10 * seen + *x;
      }
      set(x);
      __asm__ volatile("amoswap.w.rl zero, %0, (%1)" : : "r"(1), "r"(y) : "memory");
      return 0;
    case kStoreBuffering:
      set(own);
      fence();
      return *other;
    case kStoreBufferingUnfenced:
      *own = 1;
      return *other;
    case kOneLocation:
      *x = 1 + side;
      seen = *x;
      for (unsigned pause = 0; pause < 20; ++pause) (void)*y;
      return 10 * seen + *x;
    case kReservation:
      return try_add(x);
    case kReservationAgainstStore:
      if (side == 0) return try_add(x);
      *x = 1;
      return 0;
    default:
      return __atomic_exchange_n(x, 1 + side, __ATOMIC_RELAXED);
  }
}

int main(void) {
  const unsigned hart = vp_hart_id();
  uint32_t random = vp_param_seed * VP_NUM_CORES + hart;
  uint32_t meetings = 0;
  for (unsigned test = 0; test < kLitmusCount; ++test) {
    for (unsigned round = 0; round < LITMUS_ROUNDS; ++round) {
      struct Line* const pair = lines[test][round][hart / 2];
      for (unsigned index = 0; index < 2; ++index) {
        const uint32_t choice = next_random(&random) % 4;
        if (choice == 0) pair[index].word = 0;
        if (choice >= 2) (void)pair[index].word;
      }
      uint32_t delay = next_random(&random) % (round % 2 == 0 ? 8 : 64);
#ifdef VP_HAS_DMA
      if (hart == 1) delay *= 4;  // The engine is slow to start.
#endif
      meet(++meetings);
      while (delay-- != 0) __asm__ volatile("");
      outcomes[hart][test][round] = run(test, hart % 2, &pair[0].word, &pair[1].word);
    }
  }
  meet(++meetings);
  return 0;
}
