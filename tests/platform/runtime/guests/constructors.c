// A constructor runs once and ends before any main(). So does a handler of exit(), though all harts call that.
#include <stdio.h>
#include <stdlib.h>

#include "harts.h"

static volatile int calls;

static void say_goodbye(void) { printf("constructed %d time\n", calls); }

__attribute__((constructor)) static void construct(void) {
  for (volatile int turn = 0; turn < 500; ++turn) {
  }
  (void)atexit(say_goodbye);
  ++calls;
}

__attribute__((destructor)) static void destruct(void) { puts("destructed"); }

int main(void) {
  if (calls != 1) return 1;
  meet();
  exit(0);
}
