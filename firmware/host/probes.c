// Profiling on the core itself, in two ways: the hooks of -finstrument-functions, and breakpoints, which work as
// Linux's uprobes do but with no kernel around them. Both read the counters that the PE's profiler reads, over the bus.
#include "probes.h"

#include <stddef.h>
#include <vp/host.h>

struct VpProbe vp_probes[VP_MAX_PROBES + 1] __attribute__((section(".data.probes")));

// Of each function's outermost call.
static struct {
  uint64_t cycle;
  uint32_t events[VP_PROFILE_EVENTS];
} starts[VP_MAX_PROBES];

static inline uint32_t read_event(unsigned event) {
  return *vp_counter_reg(VP_PROFILE_EVENT_COUNTER0 + event, VP_COUNTER_VALUE);
}

static struct VpProbe* find_probe(uintptr_t entry) {
  for (struct VpProbe* probe = vp_probes; probe->entry != 0; ++probe) {
    if (probe->entry == entry) return probe;
  }
  return NULL;
}

// The clock is read last here and first below, so that as little of the probe as possible is measured.
static void enter(struct VpProbe* probe) {
  ++probe->calls;
  if (probe->depth++ != 0) return;
  for (unsigned event = 0; event < VP_PROFILE_EVENTS; ++event)
    starts[probe - vp_probes].events[event] = read_event(event);
  starts[probe - vp_probes].cycle = vp_cycle();
}

static void leave(struct VpProbe* probe) {
  if (--probe->depth != 0) return;
  const uint64_t cycle = vp_cycle();
  uint32_t events[VP_PROFILE_EVENTS];
  for (unsigned event = 0; event < VP_PROFILE_EVENTS; ++event) events[event] = read_event(event);
  probe->cycles += cycle - starts[probe - vp_probes].cycle;
  for (unsigned event = 0; event < VP_PROFILE_EVENTS; ++event) {
    probe->events[event] += vp_counter_gain(starts[probe - vp_probes].events[event], events[event]);
  }
}

#if VP_PROBES_TRAP

#define MAX_DEPTH 1024
#define BREAKPOINT 3

// In probe_trap.S.
extern const char vp_probe_vector[], vp_probe_trampoline[];

static struct {
  struct VpProbe* probe;
  uintptr_t address;
} returns[MAX_DEPTH];
static unsigned depth;

// Returns where to go on. A call takes three traps: at the entry, after the displaced instruction, and at the return.
uintptr_t vp_probe_trap(uintptr_t pc, uintptr_t cause, uintptr_t* return_address) {
  if (cause == BREAKPOINT) {
    if (pc == (uintptr_t)vp_probe_trampoline) {
      leave(returns[--depth].probe);
      return returns[depth].address;
    }
    const uintptr_t offset = pc - (uintptr_t)vp_probes;
    if (offset < sizeof vp_probes) return vp_probes[offset / sizeof vp_probes[0]].resume;
    struct VpProbe* probe = find_probe(pc);
    if (probe != NULL && depth < MAX_DEPTH) {
      returns[depth].probe = probe;
      returns[depth++].address = *return_address;
      *return_address = (uintptr_t)vp_probe_trampoline;
      enter(probe);
      return (uintptr_t)probe->displaced;
    }
  }
  // Let it happen again with no handler, so that the platform reports it.
  __asm__ volatile("csrw mtvec, zero");
  return pc;
}

#else

// NOLINTBEGIN(readability-identifier-naming): the compiler's names.
void __cyg_profile_func_enter(void* function, void* caller) {
  (void)caller;
  struct VpProbe* probe = find_probe((uintptr_t)function);
  if (probe != NULL) enter(probe);
}

void __cyg_profile_func_exit(void* function, void* caller) {
  (void)caller;
  struct VpProbe* probe = find_probe((uintptr_t)function);
  if (probe != NULL) leave(probe);
}
// NOLINTEND(readability-identifier-naming)

#endif

__attribute__((constructor(101))) static void start_probes(void) {
  vp_profile_count_events(vp_hart_id());
#if VP_PROBES_TRAP
  __asm__ volatile("csrw mtvec, %0" : : "r"(vp_probe_vector));
#endif
}
