// HTIF as riscv-tests use it, with the request on the stack.
#ifndef HTIF_H_
#define HTIF_H_

#include <stdint.h>

extern volatile uint64_t tohost, fromhost;

static inline long htif(long call, long first, long second, long third, long fourth) {
  volatile long words[8] = {call, first, second, third, fourth};
  __sync_synchronize();
  tohost = (uintptr_t)words;
  while (fromhost == 0) {
  }
  fromhost = 0;
  __sync_synchronize();
  return words[0];
}

#endif  // HTIF_H_
