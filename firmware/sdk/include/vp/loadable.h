// For a component that a core installs at run time. It has no variables or tables of its own, only self->state, which
// starts as zeros. It can use the headers below, but not the log, halts, or library routines that have tables, such as
// 64-bit division.
#ifndef VP_LOADABLE_H_
#define VP_LOADABLE_H_

#include <vp/counter_instructions.h>
#include <vp/events.h>
#include <vp/queue.h>
#include <vp/runtime.h>

// From loadable.ld.
extern const char __code_bytes[];

// Begins the function that sets the handlers and masks of `self`:
//   VP_LOADABLE(struct State, 1U << 24) { self->on_pending = ...; }
#define VP_LOADABLE(state_type, counter_mask)                                                     \
  __attribute__((section(".vp_header"), used)) static const struct VpLoadableHeader vp_header = { \
      (uint32_t)__code_bytes, sizeof(state_type), counter_mask};                                  \
  __attribute__((section(".vp_start"))) void vp_set_up(struct VpComponent* self)

#endif  // VP_LOADABLE_H_
