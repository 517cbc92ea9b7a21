// The resident stub: what each hart of a scenario runs before its program. It sets the hart's way mask, waits until the
// stressors are warm, installs the halt handler, and jumps to the program.
#include <stdbool.h>
#include <vp/host.h>
#include <vp/mmio.h>
#include <vp/parameter.h>

#include "halt_setup.h"
#include "warm_up.h"

VP_PARAMETER(entry[VP_NUM_CORES]) = {0};
VP_PARAMETER(forbidden_ways[VP_NUM_CORES + VP_NUM_CORES % 2]) = {0};
// A bit for each hart whose stressor runs in the background.
VP_PARAMETER(background) = 0;
VP_PARAMETER(has_firmware) = 0;

#define MIE_TIMER 0x80
#define NAP_TICKS 2048

static void partition_llc(unsigned hart) {
  // Two masks share a word. Both of its harts write the same value.
  const unsigned even = hart & ~1U;
  *vp_reg32(VP_LLC_CONFIG_BASE + VP_LLC_WAY_MASK + 2 * even) =
      vp_param_forbidden_ways[even] | vp_param_forbidden_ways[even + 1] << 16;
}

static bool all_warm(uint32_t harts) {
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    if ((harts >> hart & 1) != 0 && *warm_flag(hart) == 0) return false;
  }
  return true;
}

// Naps between looks, so that waiting loads neither the bus nor the host.
static void wait_until_warm(unsigned hart, uint32_t harts) {
  volatile uint64_t* const time = (volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIME);
  volatile uint64_t* const alarm = (volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIMECMP) + hart;
  while (!all_warm(harts)) {
    *alarm = *time + NAP_TICKS;
    (void)*alarm;  // Returns only after the store has dropped the timer line.
    __asm__ volatile("csrs mie, %0; wfi; csrc mie, %0" : : "r"(MIE_TIMER) : "memory");
    *alarm = UINT64_MAX;
  }
}

static void install_halt_handler(unsigned hart) {
  route_halt_channel(hart);
  accept_halts(hart);
}

int main(void) {
  const unsigned hart = vp_hart_id();
  partition_llc(hart);
  if ((vp_param_background >> hart & 1) == 0) wait_until_warm(hart, vp_param_background);
  if (vp_param_has_firmware != 0 && VP_HAS_HALT_CHANNEL(hart)) install_halt_handler(hart);
  ((void (*)(void))(uintptr_t)vp_param_entry[hart])();
  __builtin_unreachable();
}
