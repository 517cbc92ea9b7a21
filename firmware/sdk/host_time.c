// Lets the C library tell simulated time, from 0 at reset.
#define _POSIX_TIMERS 1  // NOLINT(readability-identifier-naming)

#include <errno.h>
#include <stdint.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>

#ifndef VP_CLOCK_MHZ
#define VP_CLOCK_MHZ 20
#endif
#define MICROSECONDS_PER_SECOND 1000000
#define NANOSECONDS_PER_SECOND 1000000000
#define LAST_CLOCK 9  // CLOCK_BOOTTIME_ALARM. All tell the same time.

static uint64_t cycles(void) {
  uint64_t count;
  __asm__ volatile("csrr %0, mcycle" : "=r"(count));
  return count;
}

static uint64_t microseconds(void) { return cycles() / VP_CLOCK_MHZ; }

static uint64_t nanoseconds_in(uint64_t count) {
  // The cores divide slowly.
  if (1000 % VP_CLOCK_MHZ == 0) return count * (1000 / VP_CLOCK_MHZ);
  return (count * 1000 + VP_CLOCK_MHZ - 1) / VP_CLOCK_MHZ;
}

static int tell_time(clockid_t clock, uint64_t count, struct timespec* time) {
  if (clock > LAST_CLOCK) {
    errno = EINVAL;
    return -1;
  }
  const uint64_t nanoseconds = nanoseconds_in(count);
  if (time == NULL) return 0;
  time->tv_sec = (time_t)(nanoseconds / NANOSECONDS_PER_SECOND);
  time->tv_nsec = (long)(nanoseconds % NANOSECONDS_PER_SECOND);
  return 0;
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

__attribute__((weak)) int clock_gettime(clockid_t clock, struct timespec* now) {
  return tell_time(clock, cycles(), now);
}

__attribute__((weak)) int clock_getres(clockid_t clock, struct timespec* step) { return tell_time(clock, 1, step); }

__attribute__((weak)) int nanosleep(const struct timespec* span, struct timespec* left) {
  (void)left;  // Nothing cuts it short.
  if (span->tv_sec < 0 || span->tv_nsec < 0 || span->tv_nsec >= NANOSECONDS_PER_SECOND) {
    errno = EINVAL;
    return -1;
  }
  const uint64_t start = cycles();
  const uint64_t nanoseconds = (uint64_t)span->tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)span->tv_nsec;
  while (nanoseconds_in(cycles() - start) < nanoseconds) {
  }
  return 0;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
