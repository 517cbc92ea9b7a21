// A dependent chase: each load gives the address of the next. The platform links the elements into one random cycle
// before the run, so no cache has seen them.
#include <vp/host.h>
#include <vp/mmio.h>
#include <vp/parameter.h>

#include "warm_up.h"

#ifndef CHASE_BYTES
#define CHASE_BYTES (64 * 1024)
#endif
#ifndef CHASE_UNCACHED
#define CHASE_UNCACHED 0
#endif
#ifndef CHASE_STORES
#define CHASE_STORES 0
#endif

struct Element {
  volatile struct Element* next;
  uint64_t payload;
};

VP_PARAMETER(warm_up_accesses) = 0;
// Not 0: measure this many steps and end the run.
VP_PARAMETER(accesses) = 0;
VP_METRIC(cycles);
VP_METRIC(accesses);

volatile struct Element chase_elements[CHASE_BYTES / sizeof(struct Element)] __attribute__((aligned(64)));

__attribute__((noinline)) static volatile struct Element* chase(volatile struct Element* element, uint64_t steps) {
  for (; steps != 0; --steps) {
    if (CHASE_STORES) element->payload = steps;
    element = element->next;
  }
  return element;
}

// With no way left, every access is like one outside the cached window. Moving that would strand dirty lines.
static void bypass_llc(void) {
  const uint32_t all = (1U << *vp_reg32(VP_LLC_CONFIG_BASE + VP_LLC_NUM_WAYS)) - 1;
  *vp_reg32(VP_LLC_CONFIG_BASE + VP_LLC_SCRATCHPAD_WAYS) = all;
  while (*vp_reg32(VP_LLC_CONFIG_BASE + VP_LLC_FLUSHED_WAYS) != all) {
  }
}

int main(void) {
  if (CHASE_UNCACHED) bypass_llc();
  const uint32_t steps = vp_param_accesses;
  volatile struct Element* const element = chase(chase_elements, vp_param_warm_up_accesses);
  say_warm();
  if (steps == 0) chase(element, UINT64_MAX);
  vp_measure_begin();
  const uint64_t start = vp_cycle();
  chase(element, steps);
  vp_metric_cycles = vp_cycle() - start;
  vp_measure_end();
  vp_metric_accesses = steps;
  return 0;
}
