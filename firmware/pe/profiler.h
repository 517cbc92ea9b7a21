// What the profiler and the platform share: its counters, its orders and its log.
#ifndef VP_PROFILER_H_
#define VP_PROFILER_H_

#include <stdint.h>

#include "../sdk/include/vp/regs.h"

// In the order of reading: the sooner an event follows its instruction, the sooner it must be read.
enum { VP_PROFILE_LOADS, VP_PROFILE_MISSES, VP_PROFILE_LLC_READS, VP_PROFILE_LATENCY, VP_PROFILE_DRAM_READS };
#define VP_PROFILE_EVENTS 5

#define VP_PROFILE_EVENT_COUNTER0 22
#define VP_PROFILE_HIT_COUNTER0 (VP_PROFILE_EVENT_COUNTER0 + VP_PROFILE_EVENTS)
#define VP_PROFILE_EVENT_COUNTERS (((1U << VP_PROFILE_EVENTS) - 1) << VP_PROFILE_EVENT_COUNTER0)
#define VP_PROFILE_HIT_COUNTERS (((1U << VP_EVU_NUM_MILESTONES) - 1) << VP_PROFILE_HIT_COUNTER0)

enum { VP_PROFILE_LOAD_SLOT, VP_PROFILE_MISS_SLOT, VP_PROFILE_MILESTONE_SLOT };
#define VP_PROFILE_SLOTS 0x7U

// Under Linux the kernel keeps this bit of the first hit counter set while the profiled thread runs, and only then lets
// the milestones through. To the PE each change is a hit like any other.
#define VP_PROFILE_THREAD_RUNS VP_COUNTER_OVERFLOW

// A reading and the way back into the wait take nearly this many of the PE's cycles. A call that seems shorter may
// have had any length up to it.
#define VP_PROFILE_SHORTEST_CALL 100
#define VP_PROFILE_SHORTEST_CALL_WITH_ERRATA 120

// What happened since the reading before it.
struct VpProfileReading {
  // The counters that woke the PE. Their milestones came before any other of this reading.
  // In an exported bundle, the bits below the profiler's counters hold the upper half of mcycle.
  uint32_t woken_by;
  uint32_t cycles;
  // Bit 31 means nothing, since a counter wraps below it.
  uint32_t gains[VP_PROFILE_EVENTS];
  // Since the start. The hardware counts them, so a busy PE misses none.
  uint32_t hits[VP_EVU_NUM_MILESTONES];
};

// The symbol vp_profile_log is this, followed by a power of two of readings.
struct VpProfileStatus {
  uint32_t armed;
  uint32_t readings;
};

#ifndef __cplusplus
#include <vp/events.h>

static inline void vp_profile_count_events(unsigned core) {
  vp_evu_select(core, VP_PROFILE_LOAD_SLOT, VP_EVU_LOAD);
  vp_evu_select(core, VP_PROFILE_MISS_SLOT, VP_EVU_DCACHE_MISS);
  const unsigned first = VP_PROFILE_EVENT_COUNTER0;
  vp_counter_setup(first + VP_PROFILE_LOADS, vp_sel_evu(core, VP_PROFILE_LOAD_SLOT), VP_INFO_COUNT);
  vp_counter_setup(first + VP_PROFILE_MISSES, vp_sel_evu(core, VP_PROFILE_MISS_SLOT), VP_INFO_COUNT);
  vp_counter_setup(first + VP_PROFILE_LLC_READS, vp_sel_llc(core, VP_SPU_READ_REQUEST), VP_INFO_COUNT);
  vp_counter_setup(first + VP_PROFILE_LATENCY, vp_sel_llc(core, VP_SPU_READ_RESPONSE), vp_info_latency(VP_OP_ADD));
  vp_counter_setup(first + VP_PROFILE_DRAM_READS, vp_sel_dram(core, VP_SPU_READ_REQUEST), VP_INFO_COUNT);
}
#endif

#endif  // VP_PROFILER_H_
