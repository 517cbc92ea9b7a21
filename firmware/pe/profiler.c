// Wakes on the milestones of one core, and logs what each counter gained from one to the next.
// It does no more than that, because it cannot see the next milestone until it is done with this one.
#include "profiler.h"

#include <stddef.h>
#include <vp/pe.h>

#ifndef VP_PROFILE_CORE
#define VP_PROFILE_CORE 0
#define VP_PROFILE_LOG_READINGS 256
#endif

// In an exported bundle nothing drains the log, so it keeps its first readings. The rest go into one more.
#ifdef VP_PROFILE_KEPT_READINGS
#undef VP_PROFILE_LOG_READINGS
#define VP_PROFILE_LOG_READINGS (VP_PROFILE_KEPT_READINGS + 1)
#define PLACE_OF(index) ((index) < VP_PROFILE_KEPT_READINGS ? (index) : VP_PROFILE_KEPT_READINGS)
#else
#define PLACE_OF(index) ((index) % VP_PROFILE_LOG_READINGS)
#endif

// The lower halves of the addresses to watch, or 0.
volatile uint32_t vp_profile_milestones[VP_EVU_NUM_MILESTONES] __attribute__((section(".data.profile")));

// Neither is in .bss, whose clearing would keep the cores waiting.
struct {
  struct VpProfileStatus status;
  struct VpProfileReading readings[VP_PROFILE_LOG_READINGS];
} vp_profile_log __attribute__((section(".data.profile")));

static struct Counts {
  uint32_t cycle;
  uint32_t events[VP_PROFILE_EVENTS];
  uint32_t all_hits;
} last_counts __attribute__((section(".data.profile_counts")));

static inline uint32_t clock_laps(void) {
  uint32_t laps;
  __asm__ volatile("csrr %0, mcycleh" : "=r"(laps) : : "memory");
  return laps;
}

__attribute__((always_inline)) static inline void take_reading(struct Counts* last, uint32_t woken_by) {
  struct Counts now;
#pragma GCC unroll 5
  for (unsigned event = 0; event < VP_PROFILE_EVENTS; ++event) {
    now.events[event] = vp_counter_read(VP_PROFILE_EVENT_COUNTER0 + event);
  }
  now.cycle = vp_now();

  // Downwards: a function's entry has its lowest milestone, so no exit is seen before its entry.
  uint32_t hits[VP_EVU_NUM_MILESTONES];
  now.all_hits = 0;
#pragma GCC unroll 4
  for (unsigned milestone = VP_EVU_NUM_MILESTONES; milestone-- > 0;) {
    hits[milestone] = vp_counter_read(VP_PROFILE_HIT_COUNTER0 + milestone);
    now.all_hits += hits[milestone];
  }
  if (now.all_hits == last->all_hits) return;  // The last reading was in time for this hit too.

  const uint32_t index = vp_profile_log.status.readings;
  struct VpProfileReading* reading = &vp_profile_log.readings[PLACE_OF(index)];
#ifdef VP_PROFILE_KEPT_READINGS
  // On the board nothing else follows the clock, which may have wrapped since `now`.
  uint32_t laps = clock_laps();
  if (__builtin_expect(vp_now() < now.cycle, 0)) laps = clock_laps() - 1;
  woken_by |= laps;
#endif
  reading->woken_by = woken_by;
  reading->cycles = now.cycle - last->cycle;
#pragma GCC unroll 5
  for (unsigned event = 0; event < VP_PROFILE_EVENTS; ++event) {
    reading->gains[event] = now.events[event] - last->events[event];
  }
#pragma GCC unroll 4
  for (unsigned milestone = 0; milestone < VP_EVU_NUM_MILESTONES; ++milestone) {
    reading->hits[milestone] = hits[milestone];
  }
  __asm__ volatile("" : : : "memory");
  vp_profile_log.status.readings = index + 1;
  *last = now;
}

static void on_milestone(struct VpComponent* self, uint32_t counters) {
  (void)self;
  take_reading(&last_counts, counters);
}

// From pe.ld.
extern struct VpComponent __components_start[], __components_end[];

static void start(struct VpComponent* self) {
  (void)self;
  // The EVU comes first, so that these stores have left the crossbar before the cores' first fetch enters it.
#pragma GCC unroll 4
  for (unsigned milestone = 0; milestone < VP_EVU_NUM_MILESTONES; ++milestone) {
    // The upper half is 0 from reset. Only a virtual address has another, which the platform sets.
    *vp_reg32(VP_EVU_BASE + VP_EVU_STRIDE * VP_PROFILE_CORE + VP_EVU_MILESTONE0 + 8 * milestone) =
        vp_profile_milestones[milestone];
  }
#ifndef VP_PROFILE_PROCESS
  vp_evu_select(VP_PROFILE_CORE, VP_PROFILE_MILESTONE_SLOT, VP_EVU_MILESTONE);
#endif
  vp_profile_count_events(VP_PROFILE_CORE);
#pragma GCC unroll 4
  for (unsigned milestone = 0; milestone < VP_EVU_NUM_MILESTONES; ++milestone) {
    vp_counter_setup(VP_PROFILE_HIT_COUNTER0 + milestone, vp_sel_evu(VP_PROFILE_CORE, VP_PROFILE_MILESTONE_SLOT),
                     vp_info_milestone(milestone));
  }
  __asm__ volatile("" : : : "memory");
  vp_profile_log.status.armed = 1;

  // With the PE to itself, it spares each reading the way through the runtime.
  if (__components_end - __components_start > 1) return;
  for (struct Counts last = {0};;) take_reading(&last, vp_wait_pending(VP_PROFILE_HIT_COUNTERS));
}

VP_COMPONENT(profiler, 2) = {
    .claims = {.counters = VP_PROFILE_EVENT_COUNTERS | VP_PROFILE_HIT_COUNTERS,
               .evu_slots = VP_PROFILE_SLOTS << VP_EVU_NUM_SLOTS * VP_PROFILE_CORE},
    .pending_mask = VP_PROFILE_HIT_COUNTERS,
    .on_start = start,
    .on_pending = on_milestone,
};

#ifdef VP_ERRATA
// Comes before the runtime's main(). With the board's slower fetch, the way through that would keep the cores waiting.
__attribute__((weak)) int main(void) {
  if (__components_start + 1 == __components_end) start(&vp_component_profiler);
  vp_run();
}
#endif
