// Smooths a ring of cells in sweeps between barriers, and sums the values into bins under locks. All is in DRAM.
#include "parallel.h"

#include <stdatomic.h>
#include <vp/host.h>
#include <vp/regs.h>

uint32_t cells[2][CELLS];
uint32_t bins[BINS];
static atomic_uint locks[BINS];

static void barrier(void) {
  static atomic_uint arrived;
  static atomic_uint generation;
  const unsigned current = atomic_load(&generation);
  if (atomic_fetch_add(&arrived, 1) == VP_NUM_CORES - 1) {
    atomic_store(&arrived, 0);
    atomic_store(&generation, current + 1);
  }
  while (atomic_load(&generation) == current) {
  }
}

static void add_to_bin(uint32_t value) {
  atomic_uint* const lock = &locks[value % BINS];
  for (unsigned free = 0; !atomic_compare_exchange_weak(lock, &free, 1); free = 0) {
    while (atomic_load_explicit(lock, memory_order_relaxed) != 0) {
    }
  }
  bins[value % BINS] += value;
  atomic_store_explicit(lock, 0, memory_order_release);
}

int main(void) {
  for (unsigned sweep = 0; sweep < SWEEPS; ++sweep) {
    for (unsigned index = vp_hart_id(); index < CELLS; index += VP_NUM_CORES) {
      add_to_bin(cells[(sweep + 1) % 2][index] = smoothed(cells[sweep % 2], index));
    }
    barrier();
  }
  return 0;
}
