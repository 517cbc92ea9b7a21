// Makes system calls for ever, between bits of work in user space.
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((noipa)) void turn(unsigned number) {
  volatile double sum = 0;
  for (unsigned step = 0; step < 200; ++step) sum += step / 3.0;
  syscall(SYS_getppid);
  if (number % 32 == 0) printf("turn %u\n", number);
}

int main(void) {
  for (unsigned number = 0;; ++number) turn(number);
}
