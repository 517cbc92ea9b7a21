// An ordinary program for Linux.
#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
#include <sys/sysinfo.h>

int main(void) {
  printf("Hello from CPU %d of %d\n", sched_getcpu(), get_nprocs());
  return 0;
}
