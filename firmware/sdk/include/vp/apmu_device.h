// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
// Under Linux: the ioctls of /dev/apmu, which only root may use. The device can also be mapped, read-only: counter i's
// registers are then at i * VP_COUNTER_STRIDE.
#ifndef VP_APMU_DEVICE_H_
#define VP_APMU_DEVICE_H_

#include <linux/ioctl.h>
#include <vp/queue.h>
#include <vp/regs.h>

#define VP_APMU_DEVICE "/dev/apmu"

// What the driver must know of the firmware that is loaded.
struct VpApmuFirmware {
  uint32_t halt_channels;  // A bit for each core.
  uint32_t counters;       // Those that it owns.
  uint32_t queue;          // The physical address of its vp_queue, or 0.
};

struct VpApmuCore {
  uint32_t core;
  uint32_t ways;  // A bit for each LLC way in which it may allocate.
  uint32_t has_halt_channel;
  uint32_t halts;
  uint32_t is_halted;
};

struct VpApmuCounter {
  uint32_t counter;
  uint32_t value;
  uint32_t event_sel;
  uint32_t event_info;
  uint32_t budget;
};

struct VpApmuSlot {
  uint32_t core;
  uint32_t slot;
  uint32_t code;  // One of the EVU's events, or 0.
};

struct VpApmuComponent {
  uint64_t image;  // The address of a VpLoadableHeader, which the code follows.
  uint32_t bytes;
  uint32_t id;
  int32_t result;
};

// Each fails with EINVAL for a field that is out of range.
#define VP_APMU_IOCTL 0xAF
// Makes the cores answer halts, and then releases the PE. EBUSY the second time, and ENOEXEC with no firmware.
#define VP_APMU_START _IOW(VP_APMU_IOCTL, 1, struct VpApmuFirmware)
#define VP_APMU_GET_CORE _IOWR(VP_APMU_IOCTL, 2, struct VpApmuCore)
#define VP_APMU_SET_WAYS _IOW(VP_APMU_IOCTL, 3, struct VpApmuCore)
#define VP_APMU_GET_COUNTER _IOWR(VP_APMU_IOCTL, 4, struct VpApmuCounter)
// EBUSY for a halt channel, or a counter that the firmware or an installed component owns.
#define VP_APMU_SET_COUNTER _IOW(VP_APMU_IOCTL, 5, struct VpApmuCounter)
#define VP_APMU_SET_SLOT _IOW(VP_APMU_IOCTL, 6, struct VpApmuSlot)
// These two leave the queue's answer in `result`, which may be one of VP_ERROR_*. ETIMEDOUT if the PE gives none.
#define VP_APMU_INSTALL _IOWR(VP_APMU_IOCTL, 7, struct VpApmuComponent)
// For VP_REQUEST_CONFIGURE and VP_REQUEST_REMOVE.
#define VP_APMU_REQUEST _IOWR(VP_APMU_IOCTL, 8, struct VpRequest)

#endif  // VP_APMU_DEVICE_H_
