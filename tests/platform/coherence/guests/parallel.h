#ifndef VP_TESTS_PARALLEL_H_
#define VP_TESTS_PARALLEL_H_

#include <stdint.h>

#define CELLS 50
#define SWEEPS 4
#define BINS 5

static inline uint32_t smoothed(const uint32_t* cells, unsigned index) {
  return (cells[(index + CELLS - 1) % CELLS] + 2 * cells[index] + cells[(index + 1) % CELLS]) / 4 + index * index;
}

#endif  // VP_TESTS_PARALLEL_H_
