// Collatz sequences and a switch, both steered by random numbers.
#include "random.h"

int main(void) {
  uint32_t state = 1;
  uint64_t sum = 0;
  for (int round = 0; round < 300; ++round) {
    for (uint64_t value = next_random(&state) % 5000 + 1; value != 1;) {
      value = value % 2 != 0 ? 3 * value + 1 : value / 2;
      switch (value % 8) {
        case 0:
          sum += value;
          break;
        case 1:
          sum ^= value;
          break;
        case 2:
          sum >>= 1;
          break;
        case 4:
          sum -= 7;
          break;
        case 5:
          sum |= 64;
          break;
        default:
          break;
      }
    }
  }
  keep(sum);
  return 0;
}
