// Euclid's algorithm on operands of every length, signed and unsigned.
#include "random.h"

int main(void) {
  uint32_t state = 1;
  for (int round = 0; round < 1200; ++round) {
    uint64_t a = (uint64_t)next_random(&state) << round % 32;
    for (uint64_t b = next_random(&state) >> round % 24; b != 0;) {
      const uint64_t rest = a % b;
      a = b;
      b = rest;
    }
    keep((int32_t)next_random(&state) / -(int32_t)(a % 1000 + 2));
  }
  return 0;
}
