// Installs halt_handler.S on a hart, in two steps. The resident stub and exported bundles share it.
#ifndef VP_HALT_SETUP_H_
#define VP_HALT_SETUP_H_

#include <vp/halt.h>
#include <vp/mmio.h>

// In halt_handler.S, a vector table for each hart.
extern const char halt_vectors[VP_NUM_CORES][256];

#define MIE_EXTERNAL 0x800
#define MSTATUS_MIE 0x8
#define MTVEC_VECTORED 1
#ifndef PLIC_THRESHOLD
#define PLIC_THRESHOLD (VP_PLIC_MAX_PRIORITY - 1)
#endif

static inline void route_halt_channel(unsigned hart) {
  const unsigned channel = VP_HALT_CHANNEL0 + hart;
  const unsigned source = VP_IRQ_COUNTER0 + channel;
  const unsigned context = 2 * hart;
  *vp_reg32(VP_PLIC_BASE + VP_PLIC_PRIORITY + 4 * source) = VP_PLIC_MAX_PRIORITY;
  *vp_reg32(VP_PLIC_BASE + VP_PLIC_ENABLE + VP_PLIC_ENABLE_STRIDE * context + 4 * (source / 32)) = 1U << source % 32;
  *vp_reg32(VP_PLIC_BASE + VP_PLIC_THRESHOLD + VP_PLIC_CONTEXT_STRIDE * context) = PLIC_THRESHOLD;
  *vp_counter_reg(channel, VP_COUNTER_EVENT_INFO) = 1U << VP_INFO_IRQ_ENABLE_SHIFT;
}

static inline void accept_halts(unsigned hart) {
  __asm__ volatile("csrw mtvec, %0" : : "r"((uintptr_t)halt_vectors[hart] | MTVEC_VECTORED));
  __asm__ volatile("csrs mie, %0; csrs mstatus, %1" : : "r"(MIE_EXTERNAL), "r"(MSTATUS_MIE) : "memory");
  *vp_counter_reg(VP_HALT_CHANNEL0 + hart, VP_COUNTER_VALUE) = VP_HALT_ACKNOWLEDGED;
}

#endif  // VP_HALT_SETUP_H_
