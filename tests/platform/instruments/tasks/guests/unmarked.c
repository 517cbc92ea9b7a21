// A periodic task that knows nothing of the platform. Its third job overruns.
#include <stdint.h>

#define PERIOD 4000

static uint64_t cycle(void) {
  uint64_t now;
  __asm__ volatile("csrr %0, mcycle" : "=r"(now));
  return now;
}

__attribute__((noipa)) void step(unsigned cycles) {
  for (const uint64_t start = cycle(); cycle() - start < cycles;) continue;
}

__attribute__((noipa)) void done(void) {}

__attribute__((noipa)) void loop(void) {
  const uint64_t first = cycle();
  for (unsigned job = 0; job < 6; ++job) {
    while (cycle() < first + job * PERIOD) continue;
    step(job == 2 ? 5000 : 1000);
    done();
  }
}

int main(void) {
  done();
  loop();
  return 0;
}
