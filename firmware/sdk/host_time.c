// Lets time(), clock() and gettimeofday() tell simulated time, at the board's clock rate and from 0 at reset.
#include <stdint.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>

#define CYCLES_PER_MICROSECOND 20
#define MICROSECONDS_PER_SECOND 1000000

static uint64_t microseconds(void) {
  uint64_t cycles;
  __asm__ volatile("csrr %0, mcycle" : "=r"(cycles));
  return cycles / CYCLES_PER_MICROSECOND;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.

__attribute__((weak)) int gettimeofday(struct timeval* restrict now, void* restrict zone) {
  (void)zone;
  const uint64_t elapsed = microseconds();
  now->tv_sec = (time_t)(elapsed / MICROSECONDS_PER_SECOND);
  now->tv_usec = (suseconds_t)(elapsed % MICROSECONDS_PER_SECOND);
  return 0;
}

__attribute__((weak)) clock_t times(struct tms* used) {
  *used = (struct tms){.tms_utime = microseconds() * CLOCKS_PER_SEC / MICROSECONDS_PER_SECOND};
  return used->tms_utime;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
