// Each hart has its own thread-local variables, with their initial values and alignment.
#include <errno.h>
#include <stdlib.h>

#include "harts.h"

static _Thread_local volatile char given[3] = {7, 8, 9};
static _Thread_local _Alignas(256) volatile unsigned zeroed[70];
static volatile unsigned neighbour;

int main(void) {
  const unsigned hart = vp_hart_id();
  volatile uintptr_t address = (uintptr_t)zeroed;
  if (given[2] != 9 || zeroed[69] != 0 || address % 256 != 0) return 1;
  given[2] = (char)hart;
  for (int index = 0; index < 70; ++index) zeroed[index] = 100 + hart;
  if (hart == 2) (void)strtol("99999999999999999999", NULL, 10);
#ifndef VP_ONE_HART
  meet();
#endif
  if (given[2] != hart || zeroed[0] != 100 + hart || zeroed[69] != 100 + hart || neighbour != 0) return 2;
  if (errno != (hart == 2 ? ERANGE : 0)) return 3;
#ifndef VP_ONE_HART
  meet();
#endif
  return 0;
}
