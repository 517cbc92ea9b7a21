// SPDX-License-Identifier: GPL-2.0-only
// /dev/apmu, whose ioctls vp/apmu_device.h describes. The probe touches no register and assumes no firmware, since
// that may be loaded after the boot.
#include <linux/capability.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/of_address.h>
#include <linux/uaccess.h>
#include <vp/halt.h>

#include "apmu.h"

struct Apmu apmu;
static DEFINE_MUTEX(lock);

union Argument {
  struct VpApmuFirmware firmware;
  struct VpApmuCore core;
  struct VpApmuCounter counter;
  struct VpApmuSlot slot;
  struct VpApmuComponent component;
  struct VpRequest request;
};

static bool has_core(u32 core) {
  int cpu;
  for_each_possible_cpu(cpu) {
    if (cpuid_to_hartid_map(cpu) == core) return core < VP_MAX_CORES;
  }
  return false;
}

static int start(const struct VpApmuFirmware* firmware) {
  if (apmu.has_started) return -EBUSY;
  if (firmware->halt_channels >= BIT(VP_MAX_CORES)) return -EINVAL;
  if (firmware->queue != 0 && !apmu_contains(&apmu.dspm, firmware->queue, sizeof(struct VpQueue))) return -EINVAL;
  // The board's PE skips the first word.
  if ((readl(apmu.ispm.base) | readl(apmu.ispm.base + 4)) == 0) return -ENOEXEC;
  const int error = apmu_start_halts(firmware->halt_channels);
  if (error != 0) return error;
  apmu.firmware = *firmware;
  apmu.has_started = true;
  writel(0, apmu_register(VP_APMU_STATUS));
  return 0;
}

static u32 all_ways(void) { return BIT(readl(apmu.llc.base + VP_LLC_NUM_WAYS)) - 1; }

// Two masks share a word, and a 1 forbids.
static void __iomem* way_masks(u32 core) { return apmu.llc.base + VP_LLC_WAY_MASK + core / 2 * sizeof(u32); }
static unsigned way_shift(u32 core) { return core % 2 * 16; }

static int get_core(struct VpApmuCore* core) {
  if (!has_core(core->core)) return -EINVAL;
  core->ways = ~readl(way_masks(core->core)) >> way_shift(core->core) & all_ways();
  apmu_get_halts(core);
  return 0;
}

static int set_ways(const struct VpApmuCore* core) {
  const u32 all = all_ways();
  if (!has_core(core->core) || core->ways == 0 || (core->ways & ~all) != 0) return -EINVAL;
  const unsigned shift = way_shift(core->core);
  writel((readl(way_masks(core->core)) | all << shift) & ~(core->ways << shift), way_masks(core->core));
  return 0;
}

static int get_counter(struct VpApmuCounter* counter) {
  if (counter->counter >= VP_NUM_COUNTERS) return -EINVAL;
  void __iomem* const page = apmu_counter(counter->counter);
  counter->value = readl(page + VP_COUNTER_VALUE);
  counter->event_sel = readl(page + VP_COUNTER_EVENT_SEL);
  counter->event_info = readl(page + VP_COUNTER_EVENT_INFO);
  counter->budget = readl(page + VP_COUNTER_BUDGET);
  return 0;
}

static int set_counter(const struct VpApmuCounter* counter) {
  if (counter->counter >= VP_NUM_COUNTERS) return -EINVAL;
  const u32 owned =
      apmu.firmware.halt_channels << VP_HALT_CHANNEL0 | apmu.firmware.counters | apmu_installed_counters();
  if ((owned & BIT(counter->counter)) != 0) return -EBUSY;
  void __iomem* const page = apmu_counter(counter->counter);
  // Stopped first, since an event in every cycle would starve the store of the value.
  writel(0, page + VP_COUNTER_EVENT_SEL);
  writel(counter->value, page + VP_COUNTER_VALUE);
  writel(counter->budget, page + VP_COUNTER_BUDGET);
  writel(counter->event_info, page + VP_COUNTER_EVENT_INFO);
  writel(counter->event_sel, page + VP_COUNTER_EVENT_SEL);
  return 0;
}

static int set_slot(const struct VpApmuSlot* slot) {
  if (!has_core(slot->core) || slot->slot >= VP_EVU_NUM_SLOTS || slot->code > VP_EVU_WALK_FAULT) return -EINVAL;
  writel(slot->code, apmu.evus.base + VP_EVU_STRIDE * slot->core + VP_EVU_SLOT0 - sizeof(u32) * slot->slot);
  return 0;
}

static int dispatch(unsigned command, union Argument* argument) {
  switch (command) {
    case VP_APMU_START:
      return start(&argument->firmware);
    case VP_APMU_GET_CORE:
      return get_core(&argument->core);
    case VP_APMU_SET_WAYS:
      return set_ways(&argument->core);
    case VP_APMU_GET_COUNTER:
      return get_counter(&argument->counter);
    case VP_APMU_SET_COUNTER:
      return set_counter(&argument->counter);
    case VP_APMU_SET_SLOT:
      return set_slot(&argument->slot);
    case VP_APMU_INSTALL:
      return apmu_install(&argument->component);
    case VP_APMU_REQUEST:
      return apmu_request(&argument->request);
    default:
      return -ENOTTY;
  }
}

// Code on the PE reaches all memory, and the counters tell what other users do. Each call is checked, since a process
// may have inherited the device, or have given up its rights.
static int check_rights(void) { return capable(CAP_SYS_RAWIO) ? 0 : -EPERM; }

static int apmu_open(struct inode* inode, struct file* file) { return check_rights(); }

static long apmu_ioctl(struct file* file, unsigned command, unsigned long address) {
  union Argument argument;
  const size_t bytes = _IOC_SIZE(command);
  int error = check_rights();
  if (error != 0) return error;
  if (_IOC_TYPE(command) != VP_APMU_IOCTL || bytes > sizeof argument) return -ENOTTY;
  if (copy_from_user(&argument, (void __user*)address, bytes) != 0) return -EFAULT;
  if (mutex_lock_interruptible(&lock) != 0) return -ERESTARTSYS;
  error = dispatch(command, &argument);
  mutex_unlock(&lock);
  if (error != 0 || (_IOC_DIR(command) & _IOC_READ) == 0) return error;
  return copy_to_user((void __user*)address, &argument, bytes) != 0 ? -EFAULT : 0;
}

static int apmu_mmap(struct file* file, struct vm_area_struct* area) {
  if (check_rights() != 0 || (area->vm_flags & VM_WRITE) != 0) return -EPERM;
  area->vm_flags &= ~VM_MAYWRITE;
  area->vm_page_prot = pgprot_noncached(area->vm_page_prot);
  return vm_iomap_memory(area, apmu.registers.start + (VP_APMU_COUNTER0 - VP_APMU_BASE),
                         VP_NUM_COUNTERS * VP_COUNTER_STRIDE);
}

static const struct file_operations operations = {
    .owner = THIS_MODULE, .open = apmu_open, .unlocked_ioctl = apmu_ioctl, .mmap = apmu_mmap};
static struct miscdevice node = {.minor = MISC_DYNAMIC_MINOR, .name = "apmu", .fops = &operations, .mode = 0600};

// With `bytes` 0, all of the node's range. None is requested, since the PLIC is its own driver's.
static bool map(struct Region* region, const char* compatible, resource_size_t bytes) {
  struct device* const device = &apmu.device->dev;
  struct device_node* const found = of_find_compatible_node(NULL, NULL, compatible);
  struct resource range;
  const int error = found != NULL ? of_address_to_resource(found, 0, &range) : -ENODEV;
  of_node_put(found);
  if (error != 0) {
    dev_err(device, "the device tree has no %s\n", compatible);
    return false;
  }
  *region = (struct Region){.start = range.start, .bytes = bytes != 0 ? bytes : resource_size(&range)};
  region->base = devm_ioremap(device, region->start, region->bytes);
  return region->base != NULL;
}

static int apmu_probe(struct platform_device* device) {
  apmu.device = device;
  const bool has_all = map(&apmu.registers, "apmu-vp,apmu", 0) && map(&apmu.ispm, "apmu-vp,ispm", 0) &&
                       map(&apmu.dspm, "apmu-vp,dspm", 0) &&
                       map(&apmu.plic, "riscv,plic0", VP_PLIC_THRESHOLD + VP_PLIC_CONTEXT_STRIDE * 2 * VP_MAX_CORES) &&
                       map(&apmu.llc, "apmu-vp,llc-config", 0) &&
                       map(&apmu.evus, "apmu-vp,evu0", VP_EVU_STRIDE * VP_MAX_CORES);
  return has_all ? misc_register(&node) : -ENODEV;
}

static const struct of_device_id matches[] = {{.compatible = "apmu-vp,apmu"}, {}};

// It cannot be unbound, since the harts' vectors stay.
static struct platform_driver apmu_driver = {
    .probe = apmu_probe, .driver = {.name = "apmu", .of_match_table = matches, .suppress_bind_attrs = true}};
builtin_platform_driver(apmu_driver);

MODULE_DESCRIPTION("The performance monitor of apmu-vp");
MODULE_LICENSE("GPL");
