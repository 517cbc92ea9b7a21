// Multiplies matrices that together overflow the data cache, one of them by columns.
#include "random.h"

enum { kSize = 32 };
static uint64_t a[kSize][kSize], b[kSize][kSize], product[kSize][kSize];

int main(void) {
  uint32_t state = 1;
  for (int row = 0; row < kSize; ++row) {
    for (int column = 0; column < kSize; ++column) {
      a[row][column] = next_random(&state);
      b[row][column] = next_random(&state);
    }
  }
  for (int row = 0; row < kSize; ++row) {
    for (int column = 0; column < kSize; ++column) {
      for (int index = 0; index < kSize; ++index) product[row][column] += a[row][index] * b[index][column];
    }
  }
  keep((uintptr_t)product);
  return 0;
}
