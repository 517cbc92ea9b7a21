// A piece of firmware that shares the PE with others. vp/runtime.h calls its handlers.
#ifndef VP_COMPONENT_H_
#define VP_COMPONENT_H_

#include <stdint.h>

// What a component owns. The platform reads this from the start of each vp_component_* symbol, and refuses a conflict.
struct VpClaims {
  uint32_t counters;   // A bit for each.
  uint32_t evu_slots;  // Bit 4 * core + slot.
};

// The counter that the runtime keeps pending, so that a wait falls through while a timer is armed.
#define VP_RUNTIME_COUNTER 20

// A handler is needed only if its mask or the timer is used. Each runs to its end, and may change both.
struct VpComponent {
  struct VpClaims claims;
  uint32_t pending_mask;
  uint32_t overflow_mask;

  void (*on_start)(struct VpComponent* self);
  // `counters` are those of the mask that were pending, and no longer are.
  void (*on_pending)(struct VpComponent* self, uint32_t counters);
  // Called for as long as one of the mask has its overflow bit: rewrite the counter, or take it out of the mask.
  void (*on_overflow)(struct VpComponent* self, uint32_t counters);
  // The timer is disarmed first.
  void (*on_timer)(struct VpComponent* self);
  // From vp/queue.h. Returns 0 or more, or an error code, and may leave a reply in `words`.
  int32_t (*on_request)(struct VpComponent* self, uint32_t* words, unsigned count);
  void (*on_stop)(struct VpComponent* self);

  void* state;
  // What requests call it. 0 for none.
  uint32_t id;

  uint32_t timer_armed;
  uint32_t deadline;
  struct VpComponent* next;
};

#endif  // VP_COMPONENT_H_
