// SPDX-License-Identifier: GPL-2.0-only
// What the driver's files share. The SoC has one APMU.
#ifndef VP_DRIVER_APMU_H_
#define VP_DRIVER_APMU_H_

#include <linux/io.h>
#include <linux/platform_device.h>
#include <vp/apmu_device.h>

// The registers or the memory of one node of the device tree.
struct Region {
  void __iomem* base;
  phys_addr_t start;
  resource_size_t bytes;
};

struct Apmu {
  struct platform_device* device;
  struct Region registers, ispm, dspm, plic, llc, evus;
  // All zeros until the start.
  struct VpApmuFirmware firmware;
  bool has_started;
};

extern struct Apmu apmu;

// By its address in vp/regs.h.
static inline void __iomem* apmu_register(u32 address) { return apmu.registers.base + (address - VP_APMU_BASE); }

static inline void __iomem* apmu_counter(unsigned counter) {
  return apmu_register(VP_APMU_COUNTER0 + VP_COUNTER_STRIDE * counter);
}

static inline bool apmu_contains(const struct Region* region, phys_addr_t address, size_t bytes) {
  return address % sizeof(u32) == 0 && bytes <= region->bytes && address - region->start <= region->bytes - bytes;
}

// The callers of all these hold the device's lock.

int apmu_start_halts(u32 cores);
void apmu_get_halts(struct VpApmuCore* core);

int apmu_install(struct VpApmuComponent* component);
int apmu_request(struct VpRequest* request);
u32 apmu_installed_counters(void);

#endif  // VP_DRIVER_APMU_H_
