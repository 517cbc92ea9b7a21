// For a program on the cores that has its own trap vector, so that a regulator can halt it. It needs no library.
#ifndef VP_TRAP_H_
#define VP_TRAP_H_

#include <stdbool.h>
#include <vp/halt.h>
#include <vp/host.h>
#include <vp/mmio.h>

// Call it from the machine-mode handler, with interrupts off. If the trap is a regulator's, it sleeps until the core is
// resumed, and returns true. Otherwise it does nothing, and returns false. It leaves the CSRs and the PLIC as they
// were.
static inline bool vp_serve_halt(void) {
  const uint64_t machine_external = 11;
  uint64_t cause;
  __asm__ volatile("csrr %0, mcause" : "=r"(cause));
  if (cause != (1ULL << 63 | machine_external)) return false;
  const unsigned channel = VP_HALT_CHANNEL0 + vp_hart_id();
  const unsigned source = VP_IRQ_COUNTER0 + channel;
  if ((*vp_reg32(VP_PLIC_BASE + VP_PLIC_PENDING + 4 * (source / 32)) >> source % 32 & 1) == 0) return false;

  const unsigned context = VP_PLIC_BASE + VP_PLIC_CONTEXT_STRIDE * 2 * vp_hart_id();
  volatile uint32_t* const threshold = vp_reg32(context + VP_PLIC_THRESHOLD);
  volatile uint32_t* const claim = vp_reg32(context + VP_PLIC_CLAIM);
  volatile uint32_t* const word = vp_counter_reg(channel, VP_COUNTER_VALUE);
  // Only the next command may end the sleep. The program's own interrupts wait.
  const uint32_t own_threshold = *threshold;
  *threshold = VP_PLIC_MAX_PRIORITY - 1;
  uint64_t own_mie;
  __asm__ volatile("csrrw %0, mie, %1" : "=r"(own_mie) : "r"(1ULL << machine_external));

  for (bool halted = false;;) {
    const uint32_t claimed = *claim;
    const uint32_t command = *word;
    if ((command & VP_COUNTER_OVERFLOW) != 0) {
      halted = (command >> VP_RESUME_BIT & 1) == 0;
      *word = VP_HALT_ACKNOWLEDGED;
    }
    *claim = claimed;
    if (!halted) break;
    // The branch keeps the next claim from starting while the core sleeps.
    // NOLINTNEXTLINE(bugprone-infinite-loop): the assembly sets it.
    for (uint64_t pending = 0; (pending >> machine_external & 1) == 0;)
      __asm__ volatile("wfi; csrr %0, mip" : "=r"(pending) : : "memory");
  }
  *threshold = own_threshold;
  __asm__ volatile("csrw mie, %0" : : "r"(own_mie));
  return true;
}

#endif  // VP_TRAP_H_
