// Preloaded into a `vp` of any age, this turns its steady clock into processor time, and with it a run's host_seconds.
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <ctime>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  if (clock != CLOCK_MONOTONIC) return static_cast<int>(syscall(SYS_clock_gettime, clock, time));

  // A system call at each stop of a run would slow it down, so for a moment the last answer stands.
  constexpr std::int64_t kNanosecondsKept = 100'000;
  static timespec answer{};
  static std::int64_t asked = 0;
  timespec wall{};
  timespec_get(&wall, TIME_UTC);
  if (const std::int64_t now = wall.tv_sec * 1'000'000'000 + wall.tv_nsec;
      now < asked || now > asked + kNanosecondsKept) {
    syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &answer);
    asked = now;
  }
  *time = answer;
  return 0;
}
