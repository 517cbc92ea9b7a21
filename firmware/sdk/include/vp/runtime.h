// The event-driven runtime of the PE. Firmware without a main() of its own gets one that runs its components.
#ifndef VP_RUNTIME_H_
#define VP_RUNTIME_H_

#include <vp/component.h>

// The low half of mcycle. Compare times by their difference.
static inline uint32_t vp_now(void) {
  uint32_t now;
  __asm__ volatile("csrr %0, mcycle" : "=r"(now) : : "memory");
  return now;
}

// That many cycles of the SoC, in the PE's own, rounded down. The platform defines the percentage as it compiles.
#define VP_SOC_CYCLES(cycles) ((cycles) / 100 * VP_PE_CLOCK_PERCENT + (cycles) % 100 * VP_PE_CLOCK_PERCENT / 100)

// Arms the component's timer, less than 2^31 cycles ahead. For a period that does not drift, add to self->deadline.
static inline void vp_timer_at(struct VpComponent* self, uint32_t deadline) {
  self->deadline = deadline;
  self->timer_armed = 1;
}

static inline void vp_timer_cancel(struct VpComponent* self) { self->timer_armed = 0; }

// Defines a component. Those with a lower rank, one digit, are started and called first: regulators have 1.
//   VP_COMPONENT(policy, 5) = {.claims = {.counters = 0xF0}, .on_start = start, .on_timer = poll};
#define VP_COMPONENT(name, rank) \
  __attribute__((section(".vp_components." #rank), used)) struct VpComponent vp_component_##name

// The running components, in the order in which they are called.
extern struct VpComponent* vp_components;

// Puts a component at the end of that list, and starts it.
void vp_add_component(struct VpComponent* component);
void vp_remove_component(struct VpComponent* component);

// Starts the components that were linked in, and serves them.
_Noreturn void vp_run(void);

#endif  // VP_RUNTIME_H_
