// SPDX-License-Identifier: GPL-2.0-only
// The client of the firmware's queue, as vp/queue_client.h is on bare metal. It stores only whole words.
#include <linux/iopoll.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "apmu.h"

// The PE answers within thousands of cycles, and this is millions.
#define PATIENCE_US 100000

static struct {
  u32 id;
  u32 counters;
} installed[VP_MAX_INSTALLED];

static void put_words(void __iomem* to, const void* from, size_t bytes) { __iowrite32_copy(to, from, bytes / 4); }

static int wait_until_served(struct VpQueue __iomem* queue, u32 requests) {
  u32 served;
  return readl_poll_timeout(&queue->served, served, served == requests, 0, PATIENCE_US);
}

static int exchange(struct VpRequest* request) {
  if (apmu.firmware.queue == 0) {
    request->result = VP_ERROR_NO_QUEUE;
    return 0;
  }
  struct VpQueue __iomem* const queue = apmu.dspm.base + (apmu.firmware.queue - apmu.dspm.start);
  const u32 number = readl(&queue->submitted);
  struct VpRequest __iomem* const slot = &queue->requests[number % VP_QUEUE_SLOTS];
  // One that timed out may still be there.
  int error = wait_until_served(queue, number);
  if (error != 0) return error;
  put_words(slot, request, offsetof(struct VpRequest, words) + sizeof(u32) * request->count);
  writel(number + 1, &queue->submitted);
  writel(VP_COUNTER_PENDING, apmu_counter(VP_QUEUE_COUNTER) + VP_COUNTER_VALUE);
  error = wait_until_served(queue, number + 1);
  if (error != 0) return error;
  __ioread32_copy(request->words, slot->words, request->count);
  request->result = readl(&slot->result);
  return 0;
}

// An ID of 0 is a free place.
static void replace_installed(u32 old_id, u32 id, u32 counters) {
  for (unsigned index = 0; index < VP_MAX_INSTALLED; ++index) {
    if (installed[index].id != old_id) continue;
    installed[index].id = id;
    installed[index].counters = counters;
    return;
  }
}

u32 apmu_installed_counters(void) {
  u32 counters = 0;
  for (unsigned index = 0; index < VP_MAX_INSTALLED; ++index) counters |= installed[index].counters;
  return counters;
}

int apmu_request(struct VpRequest* request) {
  const bool removes = request->operation == VP_REQUEST_REMOVE;
  if (request->count > VP_REQUEST_WORDS || (!removes && request->operation != VP_REQUEST_CONFIGURE)) return -EINVAL;
  const int error = exchange(request);
  // The latter follows a removal that was served after its timeout.
  const bool is_gone = request->result >= 0 || request->result == VP_ERROR_NO_SUCH_COMPONENT;
  if (error == 0 && removes && is_gone) replace_installed(request->id, 0, 0);
  return error;
}

static int install(struct VpApmuComponent* component, const struct VpLoadableHeader* header) {
  if (header->code_bytes != component->bytes - sizeof *header) return -EINVAL;
  struct VpRequest request = {.operation = VP_REQUEST_RESERVE, .id = component->id, .count = sizeof *header / 4};
  memcpy(request.words, header, sizeof *header);
  int error = exchange(&request);
  component->result = request.result;
  if (error != 0 || request.result < 0) return error;
  if (!apmu_contains(&apmu.ispm, request.result, header->code_bytes)) return -EIO;
  replace_installed(0, component->id, header->counters);
  // The board's PE cannot store to its own ISPM.
  put_words(apmu.ispm.base + (request.result - apmu.ispm.start), header + 1, header->code_bytes);
  request = (struct VpRequest){.operation = VP_REQUEST_START, .id = component->id};
  error = exchange(&request);
  component->result = request.result;
  return error;
}

int apmu_install(struct VpApmuComponent* component) {
  const u32 bytes = component->bytes;
  if (bytes <= sizeof(struct VpLoadableHeader) || bytes > VP_ISPM_MAX_SIZE || bytes % 4 != 0) return -EINVAL;
  const struct VpLoadableHeader* const header = memdup_user(u64_to_user_ptr(component->image), bytes);
  if (IS_ERR(header)) return PTR_ERR(header);
  const int error = install(component, header);
  kfree(header);
  return error;
}
