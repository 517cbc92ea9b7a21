#include <stdint.h>

static inline uint32_t next_random(uint32_t* state) {
  *state ^= *state << 13;
  *state ^= *state >> 17;
  return *state ^= *state << 5;
}

/// Keeps the compiler from dropping what computes `value`.
static inline void keep(uint64_t value) { __asm__ volatile("" : : "r"(value) : "memory"); }
