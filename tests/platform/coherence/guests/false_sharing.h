#ifndef VP_TESTS_FALSE_SHARING_H_
#define VP_TESTS_FALSE_SHARING_H_

#include "harts.h"

// The lines fall into two sets of the L1, twelve in each, so they evict one another. Hart h owns word h of each.
#define POOL_LINES 24
#define POOL_WORDS (POOL_LINES / 2 * 512)
#define STEPS 500

// More than four harts take two lines for one, with other neighbours in each. Beside two, the DMA engine has words 2
// and 3.
static inline unsigned word_of(unsigned line, unsigned hart, unsigned harts) {
  const unsigned place = harts > 4 ? (hart + line) % 8 : hart;
  return line / 2 * 512 + line % 2 * 4 + place % 4 + place / 4 * 8;
}
#define DMA_WORD 2

enum Action { kAddByAtomic, kAddByReservation, kStoreByte, kStore, kStoreTwice, kFlushOrFence, kLoadOwn };

struct Step {
  unsigned line;
  // Any value past kLoadOwn loads another hart's word.
  unsigned action;
};

// Half of the steps go to three lines, for races.
static inline struct Step next_step(uint32_t* random) {
  const uint32_t bits = next_random(random);
  const struct Step step = {(bits >> 5) % ((bits & 16) != 0 ? 3 : POOL_LINES), bits % 16 % 11};
  return step;
}

#endif  // VP_TESTS_FALSE_SHARING_H_
