#include <stdbool.h>
#include <stddef.h>
#include <vp/control.h>
#include <vp/mmio.h>
#include <vp/runtime.h>

#define SPARE (1U << VP_RUNTIME_COUNTER)

// From pe.ld.
extern struct VpComponent __components_start[], __components_end[];

struct VpComponent* vp_components;
// In a section of its own, so that it is linked only into firmware that halts cores. The platform looks for it.
uint32_t vp_halted_cores __attribute__((section(".sbss.vp_halted_cores")));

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

// Even without optimisation, since the platform looks for late timers in vp_idle.
__attribute__((always_inline)) static inline bool reached(uint32_t deadline) {
  return (int32_t)(vp_now() - deadline) >= 0;
}

// As two words in one value, because GCC passes a struct to vp_idle through the stack.
typedef uint64_t Events;
static inline Events events(uint32_t pending, uint32_t overflow) { return (Events)overflow << 32 | pending; }

// Returns when a counter in a mask has fired, or the timer of `earliest`, if any, is due. The platform takes the time
// between two calls as the length of a loop.
__attribute__((noipa)) static Events vp_idle(uint32_t pending, uint32_t overflow, const struct VpComponent* earliest) {
  if (earliest == NULL && overflow == 0) return events(vp_wait_pending(pending), 0);
  if (earliest == NULL && pending == 0) return events(0, vp_wait_overflow(overflow));
  if ((pending | overflow) == 0) {
    for (const uint32_t deadline = earliest->deadline; !reached(deadline);) {
    }
    return 0;
  }
  // A wait has no timeout and watches one kind of bit, so make both fall through. Only a bus write sets pending.
  Events fired;
  do {
    *vp_counter_reg(VP_RUNTIME_COUNTER, VP_COUNTER_VALUE) = VP_COUNTER_PENDING | VP_COUNTER_OVERFLOW;
    const uint32_t fired_pending = vp_wait_pending(pending | SPARE) & pending;
    fired = events(fired_pending, vp_wait_overflow(overflow | SPARE) & overflow);
  } while (fired == 0 && (earliest == NULL || !reached(earliest->deadline)));
  return fired;
}

static inline Events wait(void) {
  uint32_t pending = 0;
  uint32_t overflow = 0;
  const struct VpComponent* earliest = NULL;
  for (const struct VpComponent* component = vp_components; component != NULL; component = component->next) {
    pending |= component->pending_mask;
    overflow |= component->overflow_mask;
    if (component->timer_armed != 0 && (earliest == NULL || (int32_t)(component->deadline - earliest->deadline) < 0)) {
      earliest = component;
    }
  }
  return vp_idle(pending, overflow, earliest);
}

// The platform looks for its symbol.
__attribute__((noinline)) void vp_run(void) {
  for (struct VpComponent* component = __components_start; component != __components_end; ++component) {
    vp_add_component(component);
  }
  for (;;) {
    const Events fired = wait();
    for (struct VpComponent* component = vp_components; component != NULL; component = component->next) {
      if (component->timer_armed != 0 && reached(component->deadline)) {
        component->timer_armed = 0;
        component->on_timer(component);
      }
      const uint32_t overflow = (uint32_t)(fired >> 32) & component->overflow_mask;
      if (overflow != 0) component->on_overflow(component, overflow);
      const uint32_t pending = (uint32_t)fired & component->pending_mask;
      if (pending != 0) component->on_pending(component, pending);
    }
  }
}

__attribute__((weak)) int main(void) { vp_run(); }
