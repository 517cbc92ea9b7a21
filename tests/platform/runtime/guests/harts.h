#ifndef HARTS_H_
#define HARTS_H_

#include <stdatomic.h>
#include <vp/host.h>

#define HARTS 4

// Returns once all harts have called it.
static inline void meet(void) {
  static atomic_uint arrived;
  const unsigned all = (atomic_fetch_add(&arrived, 1) / HARTS + 1) * HARTS;
  while (arrived < all) {
  }
}

#endif  // HARTS_H_
