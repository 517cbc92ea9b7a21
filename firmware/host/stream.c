// One pass over lines that are in the LLC and in no L1, or the fence.i that writes them back. The harts of STREAM_HARTS
// start in the same cycle, and the lowest reports the cycles until the last has finished.
#include <vp/host.h>
#include <vp/mmio.h>
#include <vp/parameter.h>

enum Kind { loads, stores, write_backs };

#ifndef STREAM_KIND
#define STREAM_KIND loads
#endif
#ifndef STREAM_LINES
#define STREAM_LINES 256
#endif
#ifndef STREAM_STRIDE
#define STREAM_STRIDE 16
#endif
#ifndef STREAM_SHARED
#define STREAM_SHARED 0
#endif
#ifndef STREAM_HARTS
#define STREAM_HARTS 1
#endif

#define LEADER __builtin_ctz(STREAM_HARTS)
#define STEP (STREAM_STRIDE / sizeof(uint64_t))
// For all harts to learn when they start.
#define NOTICE_CYCLES 2000
#define POLL_CYCLES 200

enum Phase { kLoaded = 1, kWarm, kReady, kScheduled, kFinished };

// In the SRAM, where looking disturbs no cache.
struct Meeting {
  uint64_t* buffer;
  uint64_t start;
  uint64_t end[VP_NUM_CORES];
  uint32_t phase[VP_NUM_CORES];
};
#define MEETING ((volatile struct Meeting*)VP_SRAM_BASE)

VP_METRIC(cycles);
VP_METRIC(accesses);

static uint64_t buffer[STREAM_LINES * STEP] __attribute__((aligned(64)));

static void wait_until(uint64_t cycle) {
  while (vp_cycle() < cycle) {
  }
}

static void wait_for_all(enum Phase phase) {
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    while ((STREAM_HARTS >> hart & 1) != 0 && MEETING->phase[hart] < phase) wait_until(vp_cycle() + POLL_CYCLES);
  }
}

static void meet(enum Phase phase) {
  MEETING->phase[vp_hart_id()] = phase;
  wait_for_all(phase);
}

static inline void flush(void) { __asm__ volatile("fence.i" : : : "memory"); }

// It discards what it loads, so the next access is waiting when one ends.
__attribute__((noinline)) static void pass(uint64_t* lines) {
  for (uint64_t* line = lines; line != lines + STREAM_LINES * STEP; line += STEP) {
    if (STREAM_KIND == loads) {  // NOLINT(misc-redundant-expression): the build chooses the kind.
      __asm__ volatile("ld zero, %0" : : "m"(*line));
    } else {
      __asm__ volatile("sd zero, %0" : "=m"(*line));
    }
  }
  __asm__ volatile("fence" : : : "memory");
}

static void report(uint64_t start) {
  uint64_t end = start;
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    if ((STREAM_HARTS >> hart & 1) != 0 && MEETING->end[hart] > end) end = MEETING->end[hart];
  }
  vp_metric_cycles = end - start;
  vp_metric_accesses = STREAM_LINES * __builtin_popcount(STREAM_HARTS);
}

int main(void) {
  const unsigned hart = vp_hart_id();
  if (hart == LEADER) MEETING->buffer = buffer;
  meet(kLoaded);
  uint64_t* const lines = STREAM_SHARED ? MEETING->buffer : buffer;
  pass(lines);
  meet(kWarm);
  flush();
  if (STREAM_KIND == write_backs) pass(lines);
  meet(kReady);
  if (hart == LEADER) MEETING->start = vp_cycle() + NOTICE_CYCLES;
  meet(kScheduled);

  const uint64_t start = MEETING->start;
  // The mark is a store that may miss, so it comes a little early.
  wait_until(start - POLL_CYCLES);
  vp_measure_begin();
  wait_until(start);
  if (STREAM_KIND == write_backs) {
    flush();
  } else {
    pass(lines);
  }
  MEETING->end[hart] = vp_cycle();
  MEETING->phase[hart] = kFinished;
  // The first program to end would end the run.
  while (hart != LEADER) __asm__ volatile("wfi");
  wait_for_all(kFinished);
  vp_measure_end();
  report(start);
  return 0;
}
