// Harts 0 and 1 take turns with one line. After each turn, hart 0 stores to `look`.
#include "harts.h"

_Alignas(16) volatile uint32_t line[4];
volatile uint32_t look;

int main(void) {
  static const char turns[][3] = {"0l", "1l", "1s", "0l", "0s", "1s", "1f", "0a", "0l", "0s", "0i"};
  for (unsigned turn = 0; turn < sizeof turns / sizeof turns[0]; ++turn) {
    const char action = turns[turn][0] == (char)('0' + vp_hart_id()) ? turns[turn][1] : ' ';
    if (action == 'l') (void)line[0];
    if (action == 's') line[vp_hart_id()] = turn;
    if (action == 'a') __atomic_fetch_add(&line[1], 100, __ATOMIC_RELAXED);
    if (action == 'f') fence();
    if (action == 'i') __asm__ volatile("fence.i" : : : "memory");
    meet(2 * turn + 1);
    if (vp_hart_id() == 0) look = turn;
    meet(2 * turn + 2);
  }
  return 0;
}
