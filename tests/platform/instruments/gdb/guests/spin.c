// Spins until a debugger sets `released`.
#include <stdio.h>

volatile int released;

int main(void) {
  puts("spinning");
  while (!released) {
  }
  return 0;
}
