// Branches that no predictor can learn, without end and with no miss.
#include <stdint.h>

static volatile uint32_t tallies[4];

int main(void) {
  for (uint32_t state = 1;;) {
    state = state * 1664525 + 1013904223;
    if ((state >> 31) != 0) ++tallies[0];
    if ((state >> 24) % 4 == 0) {
      ++tallies[1];
    } else if ((state >> 20) % 2 == 0) {
      tallies[2] ^= state;
    }
    for (uint32_t turns = (state >> 16) % 4; turns != 0; --turns) tallies[3] += turns;
  }
}
