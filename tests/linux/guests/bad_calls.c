// Hands the driver what it must refuse, and prints each answer. The firmware has a queue, and owns counter 21.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <vp/apmu_device.h>

#define NOBODY 65534

static int device;

static void show(const char* what, int failed) { printf("%s: %s\n", what, failed ? strerrorname_np(errno) : "ok"); }

#define TRY(what, command, type, ...) show(what, ioctl(device, command, &(struct type){__VA_ARGS__}) != 0)

static void* map(size_t bytes, int protection) { return mmap(NULL, bytes, protection, MAP_SHARED, device, 0); }

static void hold_pe(void) {
  volatile uint32_t* const status = mmap(NULL, 4, PROT_WRITE, MAP_SHARED, open("/dev/mem", O_RDWR), VP_APMU_STATUS);
  *status = VP_APMU_STATUS_HOLD;
}

int main(void) {
  const size_t pages = (size_t)VP_NUM_COUNTERS * VP_COUNTER_STRIDE;
  const uint32_t image[] = {8, 0, 0, 0};
  device = open(VP_APMU_DEVICE, O_RDWR);
  TRY("unknown command", _IOW(VP_APMU_IOCTL, 99, int), VpApmuCore, 0);
  show("no argument", ioctl(device, VP_APMU_GET_CORE, NULL) != 0);
  TRY("second start", VP_APMU_START, VpApmuFirmware, 0);
  TRY("core 4", VP_APMU_GET_CORE, VpApmuCore, .core = 4);
  TRY("no way", VP_APMU_SET_WAYS, VpApmuCore, .ways = 0);
  TRY("way 16", VP_APMU_SET_WAYS, VpApmuCore, .ways = 0x10001);
  TRY("counter 32", VP_APMU_SET_COUNTER, VpApmuCounter, .counter = 32);
  TRY("halt channel", VP_APMU_SET_COUNTER, VpApmuCounter, .counter = 3);
  TRY("doorbell", VP_APMU_SET_COUNTER, VpApmuCounter, .counter = VP_QUEUE_COUNTER);
  TRY("slot 4", VP_APMU_SET_SLOT, VpApmuSlot, .slot = 4);
  TRY("13 words", VP_APMU_REQUEST, VpRequest, .operation = VP_REQUEST_CONFIGURE, .id = 1, .count = 13);
  TRY("bare start", VP_APMU_REQUEST, VpRequest, .operation = VP_REQUEST_START, .id = 1);
  TRY("short code", VP_APMU_INSTALL, VpApmuComponent, .image = (uintptr_t)image, .bytes = sizeof image, .id = 1);
  TRY("no image", VP_APMU_INSTALL, VpApmuComponent, .bytes = sizeof image, .id = 1);
  show("map to write", map(pages, PROT_WRITE) == MAP_FAILED);
  show("map too much", map(pages + 1, PROT_READ) == MAP_FAILED);

  const volatile uint32_t* const counters = map(pages, PROT_READ);
  TRY("counter 31", VP_APMU_SET_COUNTER, VpApmuCounter, .counter = 31, .value = 1234);
  printf("mapped: %u\n", counters[31 * VP_COUNTER_STRIDE / 4]);
  show("unprotect", mprotect((void*)counters, pages, PROT_WRITE) != 0);

  hold_pe();
  TRY("held PE", VP_APMU_REQUEST, VpRequest, .operation = VP_REQUEST_REMOVE, .id = 1);

  if (setuid(NOBODY) != 0) return 1;
  TRY("inherited", VP_APMU_GET_CORE, VpApmuCore, 0);
  show("inherited map", map(pages, PROT_READ) == MAP_FAILED);
  return 0;
}
