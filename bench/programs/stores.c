// Fills, scatters and then overwrites in place, faster than the store buffer drains.
#include "random.h"

enum { kWords = 6144 };
static volatile uint64_t words[kWords];

int main(void) {
  uint32_t state = 1;
  for (int index = 0; index < kWords; ++index) words[index] = index;
  for (int round = 0; round < 3000; ++round) ((volatile uint8_t*)words)[next_random(&state) % sizeof words] = round;
  for (int round = 0; round < 10000; ++round) words[round % 64] = words[(round + 63) % 64] + 1;
  return 0;
}
