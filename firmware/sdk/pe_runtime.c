#include <stdbool.h>
#include <stddef.h>
#include <vp/control.h>
#include <vp/mmio.h>
#include <vp/runtime.h>

#define SPARE (1U << VP_RUNTIME_COUNTER)

// From pe.ld.
extern struct VpComponent __components_start[], __components_end[];

struct VpComponent* vp_components;
uint32_t vp_halted_cores;

void vp_add_component(struct VpComponent* component) {
  struct VpComponent** end = &vp_components;
  while (*end != NULL) end = &(*end)->next;
  *end = component;
  component->next = NULL;
  if (component->on_start != NULL) component->on_start(component);
}

// It keeps its own link, so the loop that is calling handlers can go on past it.
void vp_remove_component(struct VpComponent* component) {
  struct VpComponent** link = &vp_components;
  while (*link != NULL && *link != component) link = &(*link)->next;
  if (*link == NULL) return;
  *link = component->next;
  if (component->on_stop != NULL) component->on_stop(component);
}

static inline bool reached(uint32_t deadline) { return (int32_t)(vp_now() - deadline) >= 0; }

struct Events {
  uint32_t pending;
  uint32_t overflow;
};

// Returns when a counter in a mask has fired, or the earliest timer is due.
static inline struct Events wait(void) {
  struct Events wanted = {0, 0};
  const struct VpComponent* earliest = NULL;
  for (const struct VpComponent* component = vp_components; component != NULL; component = component->next) {
    wanted.pending |= component->pending_mask;
    wanted.overflow |= component->overflow_mask;
    if (component->timer_armed != 0 && (earliest == NULL || (int32_t)(component->deadline - earliest->deadline) < 0)) {
      earliest = component;
    }
  }

  if (earliest == NULL && wanted.overflow == 0) return (struct Events){vp_wait_pending(wanted.pending), 0};
  if (earliest == NULL && wanted.pending == 0) return (struct Events){0, vp_wait_overflow(wanted.overflow)};
  if ((wanted.pending | wanted.overflow) == 0) {
    for (const uint32_t deadline = earliest->deadline; !reached(deadline);) {
    }
    return wanted;
  }
  // A wait has no timeout and watches one kind of bit, so make both fall through. Only a bus write sets pending.
  struct Events fired;
  do {
    *vp_counter_reg(VP_RUNTIME_COUNTER, VP_COUNTER_VALUE) = VP_COUNTER_PENDING | VP_COUNTER_OVERFLOW;
    fired.pending = vp_wait_pending(wanted.pending | SPARE) & wanted.pending;
    fired.overflow = vp_wait_overflow(wanted.overflow | SPARE) & wanted.overflow;
  } while ((fired.pending | fired.overflow) == 0 && (earliest == NULL || !reached(earliest->deadline)));
  return fired;
}

// The platform looks for its symbol.
__attribute__((noinline)) void vp_run(void) {
  for (struct VpComponent* component = __components_start; component != __components_end; ++component) {
    vp_add_component(component);
  }
  for (;;) {
    const struct Events fired = wait();
    for (struct VpComponent* component = vp_components; component != NULL; component = component->next) {
      if (component->timer_armed != 0 && reached(component->deadline)) {
        component->timer_armed = 0;
        component->on_timer(component);
      }
      const uint32_t overflow = fired.overflow & component->overflow_mask;
      if (overflow != 0) component->on_overflow(component, overflow);
      const uint32_t pending = fired.pending & component->pending_mask;
      if (pending != 0) component->on_pending(component, pending);
    }
  }
}

__attribute__((weak)) int main(void) { vp_run(); }
