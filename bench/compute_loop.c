// Arithmetic, branches and L1 hits, without end.
#include <stdint.h>

static volatile uint32_t table[256];

int main(void) {
  for (uint32_t state = 1;;) {
    state = state * 1664525 + 1013904223;
    const uint32_t entry = table[state >> 24];
    table[state >> 24] = (entry & 1) != 0 ? entry + (state >> 8) : entry ^ state;
  }
}
