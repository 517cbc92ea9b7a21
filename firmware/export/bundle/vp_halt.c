// Connects the harts to their halt channels. halt_handler.S is the handler, and vp/halt.h has the protocol.
#include <vp/host.h>

#include "host/halt_setup.h"
#include "vp_board.h"
#include "vp_bundle.h"

// Looks at a channel, before its core is taken to have interrupts off.
#define PATIENCE 10000

static volatile bool joined[VP_NUM_CORES] __attribute__((section(".data")));

void vp_board_join(void) {
  const unsigned hart = vp_hart_id();
  route_halt_channel(hart);
  // The boot ROM leaves the sources that woke harts 2 and 3 pending, and the handler would take that for a halt.
  volatile uint32_t* const claim = vp_reg32(VP_PLIC_BASE + VP_PLIC_CLAIM + VP_PLIC_CONTEXT_STRIDE * 2 * hart);
  const uint32_t stale = *claim;
  if (stale != 0) *claim = stale;
  joined[hart] = true;
  accept_halts(hart);
}

static void command(unsigned core, uint32_t word) {
  volatile uint32_t* const channel = vp_counter_reg(VP_HALT_CHANNEL0 + core, VP_COUNTER_VALUE);
  *vp_counter_reg(VP_HALT_CHANNEL0 + core, VP_COUNTER_EVENT_SEL) = 0;
  // The answer to the last command would overwrite this one.
  for (unsigned looks = 0; core != vp_hart_id() && looks < PATIENCE && (*channel & VP_COUNTER_OVERFLOW) != 0;) ++looks;
  *channel = word;
  (void)*channel;
}

void vp_board_dismiss_command(void) {
  const unsigned hart = vp_hart_id();
  volatile uint32_t* const channel = vp_counter_reg(VP_HALT_CHANNEL0 + hart, VP_COUNTER_VALUE);
  if (joined[hart] && (*channel & VP_COUNTER_OVERFLOW) != 0) *channel = VP_HALT_ACKNOWLEDGED;
}

void vp_board_resume_all(void) {
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    if (joined[core]) command(core, VP_RESUME_COMMAND);
  }
}

void vp_board_halt_others(void) {
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    if (joined[core] && core != vp_hart_id()) command(core, VP_HALT_COMMAND);
  }
}
