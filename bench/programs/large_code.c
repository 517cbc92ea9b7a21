// A loop body of three times the instruction cache, of which each round skips other parts.
#include "random.h"

#define FOUR(code) code code code code
#define STEP \
  if ((next_random(&state) & 3) != 0) keep(sum = sum * __COUNTER__ + state);

int main(void) {
  uint32_t state = 1;
  uint64_t sum = 0;
  for (int round = 0; round < 10; ++round) {
    FOUR(FOUR(FOUR(FOUR(STEP STEP STEP))))
  }
  return 0;
}
