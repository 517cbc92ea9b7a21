// SPDX-License-Identifier: GPL-2.0-only
// Routes each core's halt channel to it, and gives it its trap vector of halt_vectors.S.
#include "halt.h"

#include <asm/csr.h>
#include <linux/interrupt.h>
#include <linux/smp.h>
#include <vp/halt.h>

#include "apmu.h"

#define STVEC_VECTORED 1

struct Channel {
  void __iomem* counter;
  // Where the PLIC has the threshold of the hart's supervisor mode.
  void __iomem* context;
  u32 halts;
  u32 is_halted;
} __aligned(CHANNEL_BYTES);

static_assert(offsetof(struct Channel, counter) == CHANNEL_COUNTER);
static_assert(offsetof(struct Channel, context) == CHANNEL_CONTEXT);
static_assert(offsetof(struct Channel, halts) == CHANNEL_HALTS);
static_assert(offsetof(struct Channel, is_halted) == CHANNEL_IS_HALTED);
static_assert(sizeof(struct Channel) == CHANNEL_BYTES);

struct Channel apmu_channels[VP_MAX_CORES];
extern const char apmu_halt_vectors[VP_MAX_CORES][VECTOR_BYTES];

static struct tasklet_struct unmaskers[VP_MAX_CORES];

static void set_priority(unsigned core, u32 priority) {
  writel(priority, apmu.plic.base + VP_PLIC_PRIORITY + sizeof(u32) * (VP_IRQ_COUNTER0 + VP_HALT_CHANNEL0 + core));
}

static void unmask(struct tasklet_struct* unmasker) { set_priority(unmasker - unmaskers, VP_PLIC_MAX_PRIORITY); }

// The PLIC's driver claims all that is pending, and so a command that comes while it serves another device. That is
// hidden until the driver has returned, and then traps to the vector.
static irqreturn_t put_off(int irq, void* unmasker) {
  set_priority((struct tasklet_struct*)unmasker - unmaskers, 0);
  tasklet_hi_schedule(unmasker);
  return IRQ_HANDLED;
}

static int irq_of(unsigned core) { return platform_get_irq(apmu.device, VP_HALT_CHANNEL0 + core); }

static int route(unsigned core, int cpu) {
  const int irq = irq_of(core);
  if (irq < 0) return irq;
  tasklet_setup(&unmaskers[core], unmask);
  int error = request_irq(irq, put_off, IRQF_NOBALANCING | IRQF_NO_THREAD, "apmu-halt", &unmaskers[core]);
  if (error != 0) return error;
  error = irq_force_affinity(irq, cpumask_of(cpu));
  if (error != 0) free_irq(irq, &unmaskers[core]);
  return error;
}

static void accept_halts(void* unused) {
  const unsigned core = cpuid_to_hartid_map(smp_processor_id());
  struct Channel* const channel = &apmu_channels[core];
  channel->counter = apmu_counter(VP_HALT_CHANNEL0 + core);
  channel->context = apmu.plic.base + VP_PLIC_THRESHOLD + VP_PLIC_CONTEXT_STRIDE * (2 * core + 1);
  csr_write(CSR_STVEC, (unsigned long)apmu_halt_vectors[core] | STVEC_VECTORED);
  set_priority(core, VP_PLIC_MAX_PRIORITY);
  writel(VP_HALT_ACKNOWLEDGED, channel->counter + VP_COUNTER_VALUE);
  writel(BIT(VP_INFO_IRQ_ENABLE_SHIFT), channel->counter + VP_COUNTER_EVENT_INFO);
}

int apmu_start_halts(u32 cores) {
  struct cpumask routed = {0};
  int cpu;
  int error = 0;
  // A core that the kernel does not use never says that it is ready, like an idle one on bare metal.
  for_each_online_cpu(cpu) {
    const unsigned long core = cpuid_to_hartid_map(cpu);
    if (core >= VP_MAX_CORES || (cores & BIT(core)) == 0) continue;
    error = route(core, cpu);
    if (error != 0) break;
    cpumask_set_cpu(cpu, &routed);
  }
  if (error == 0) {
    on_each_cpu_mask(&routed, accept_halts, NULL, true);
    return 0;
  }
  for_each_cpu(cpu, &routed) free_irq(irq_of(cpuid_to_hartid_map(cpu)), &unmaskers[cpuid_to_hartid_map(cpu)]);
  return error;
}

void apmu_get_halts(struct VpApmuCore* core) {
  const struct Channel* const channel = &apmu_channels[core->core];
  core->has_halt_channel = channel->counter != NULL;
  core->halts = READ_ONCE(channel->halts);
  core->is_halted = READ_ONCE(channel->is_halted) != 0;
}
