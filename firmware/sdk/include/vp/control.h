// Halting and resuming cores from the PE, with the handshake of vp/halt.h done.
#ifndef VP_CONTROL_H_
#define VP_CONTROL_H_

#include <stdbool.h>
#include <vp/counter_instructions.h>
#include <vp/halt.h>
#include <vp/regs.h>

// A bit for each core whose last command was a halt.
extern uint32_t vp_halted_cores;

static inline bool vp_is_halted(unsigned core) { return (vp_halted_cores >> core & 1) != 0; }

// True once the core has its handler and has answered the last command. An idle core never has.
static inline bool vp_acknowledged(unsigned core) {
  return VP_HAS_HALT_CHANNEL(core) && (vp_counter_read(VP_HALT_CHANNEL0 + core) & VP_HALT_ACKNOWLEDGED) != 0;
}

// Never waits. Returns whether the core's last command now is this one; if not, try again later.
static inline bool vp_try_set_halted(unsigned core, bool halted) {
  if (vp_is_halted(core) == halted) return true;
  if (!vp_acknowledged(core)) return false;
  vp_counter_write(VP_HALT_CHANNEL0 + core, halted ? VP_HALT_COMMAND : VP_RESUME_COMMAND);
  vp_halted_cores ^= 1U << core;
  return true;
}

// Waits, if it must, until the core has answered its last command, which under contention can take a thousand cycles.
// Repeating a command is harmless. Returns false for a core that runs nothing, or has not started yet.
static inline bool vp_set_halted(unsigned core, bool halted) {
  if (core >= VP_NUM_CORES || !VP_HAS_HALT_CHANNEL(core)) return false;
  while (!vp_try_set_halted(core, halted)) {
    if (vp_counter_read(VP_HALT_CHANNEL0 + core) == 0) return false;
  }
  return true;
}

static inline bool vp_halt(unsigned core) { return vp_set_halted(core, true); }
static inline bool vp_resume(unsigned core) { return vp_set_halted(core, false); }

#endif  // VP_CONTROL_H_
