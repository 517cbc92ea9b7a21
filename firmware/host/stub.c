// The resident stub: what each hart of a scenario runs before its program. It sets the hart's way mask, waits until the
// stressors are warm, installs the halt handler, and jumps to the program.
#include <stdbool.h>
#include <vp/halt.h>
#include <vp/host.h>
#include <vp/mmio.h>
#include <vp/parameter.h>

#include "warm_up.h"

VP_PARAMETER(entry[VP_NUM_CORES]) = {0};
VP_PARAMETER(forbidden_ways[VP_NUM_CORES]) = {0};
// A bit for each hart whose stressor runs in the background.
VP_PARAMETER(background) = 0;
VP_PARAMETER(regulated) = 0;

// In halt_handler.S, a vector table for each hart.
extern const char halt_vectors[VP_NUM_CORES][256];

#define MIE_TIMER 0x80
#define MIE_EXTERNAL 0x800
#define MSTATUS_MIE 0x8
#define MTVEC_VECTORED 1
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
  const unsigned channel = VP_HALT_CHANNEL0 + hart;
  const unsigned source = VP_IRQ_COUNTER0 + channel;
  const unsigned context = 2 * hart;
  *vp_reg32(VP_PLIC_BASE + VP_PLIC_PRIORITY + 4 * source) = VP_PLIC_MAX_PRIORITY;
  *vp_reg32(VP_PLIC_BASE + VP_PLIC_ENABLE + VP_PLIC_ENABLE_STRIDE * context + 4 * (source / 32)) = 1U << source % 32;
  *vp_reg32(VP_PLIC_BASE + VP_PLIC_THRESHOLD + VP_PLIC_CONTEXT_STRIDE * context) = VP_PLIC_MAX_PRIORITY - 1;
  *vp_counter_reg(channel, VP_COUNTER_EVENT_INFO) = 1U << VP_INFO_IRQ_ENABLE_SHIFT;
  __asm__ volatile("csrw mtvec, %0" : : "r"((uintptr_t)halt_vectors[hart] | MTVEC_VECTORED));
  __asm__ volatile("csrs mie, %0; csrs mstatus, %1" : : "r"(MIE_EXTERNAL), "r"(MSTATUS_MIE) : "memory");
  *vp_counter_reg(channel, VP_COUNTER_VALUE) = VP_HALT_ACKNOWLEDGED;
}

int main(void) {
  const unsigned hart = vp_hart_id();
  partition_llc(hart);
  if ((vp_param_background >> hart & 1) == 0) wait_until_warm(hart, vp_param_background);
  if (vp_param_regulated != 0) install_halt_handler(hart);
  ((void (*)(void))(uintptr_t)vp_param_entry[hart])();
  __builtin_unreachable();
}
