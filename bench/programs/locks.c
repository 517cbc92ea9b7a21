// All harts update one table under a spin lock.
#include <stdatomic.h>
#include <vp/host.h>
#include <vp/regs.h>

#include "random.h"

enum { kRounds = 60 };
static atomic_uint lock, finished;
static unsigned table[16], total;

int main(void) {
  uint32_t state = vp_hart_id() + 1;
  for (int round = 0; round < kRounds; ++round) {
    while (atomic_exchange_explicit(&lock, 1, memory_order_acquire) != 0) {
      while (atomic_load_explicit(&lock, memory_order_relaxed) != 0) {
      }
    }
    ++table[next_random(&state) % 16];
    ++total;
    atomic_store_explicit(&lock, 0, memory_order_release);
    for (unsigned pause = next_random(&state) % 64; pause != 0; --pause) keep(pause);
  }
  ++finished;
  while (finished != VP_NUM_CORES) {
  }
  return total != VP_NUM_CORES * kRounds;
}
