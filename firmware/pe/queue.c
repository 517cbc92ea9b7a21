// The component that serves vp/queue.h.
#include <stdbool.h>
#include <stddef.h>
#include <vp/events.h>
#include <vp/halt.h>
#include <vp/queue.h>
#include <vp/runtime.h>

// From pe.ld: the ISPM that is left, and by how much the PC differs from where an instruction is stored.
extern const char __ispm_free[], __ispm_end[], __link_offset[];

struct Installed {
  struct VpComponent component;  // Its id is 0 while the place is free.
  uint32_t code_start;
  uint32_t code_end;
  bool running;
  uint32_t state[VP_MAX_STATE_BYTES / 4];
};

// Not in .bss: a core may write its first request before the PE has cleared that.
struct VpQueue vp_queue __attribute__((section(".data.vp_queue")));
static struct Installed installed[VP_MAX_INSTALLED] __attribute__((section(".data.vp_queue")));

static struct Installed* find_installed(uint32_t id) {
  for (struct Installed* place = installed; place != installed + VP_MAX_INSTALLED; ++place) {
    if (place->component.id == id) return place;
  }
  return NULL;
}

static struct VpComponent* find_running(uint32_t id) {
  struct VpComponent* component = vp_components;
  while (component != NULL && component->id != id) component = component->next;
  return component;
}

static uint32_t owned_counters(void) {
  uint32_t owned = VP_HALT_CHANNELS << VP_HALT_CHANNEL0 | 1U << VP_RUNTIME_COUNTER;
  for (const struct VpComponent* other = vp_components; other != NULL; other = other->next)
    owned |= other->claims.counters;
  for (unsigned index = 0; index < VP_MAX_INSTALLED; ++index) owned |= installed[index].component.claims.counters;
  return owned;
}

// The lowest gap that is large enough, or 0.
static uint32_t find_room(uint32_t bytes) {
  uint32_t start = (uint32_t)__ispm_free;
  for (unsigned index = 0; index < VP_MAX_INSTALLED && bytes <= (uint32_t)__ispm_end - start;) {
    const struct Installed* other = &installed[index++];
    if (other->component.id != 0 && other->code_start < start + bytes && start < other->code_end) {
      start = other->code_end;
      index = 0;
    }
  }
  return bytes <= (uint32_t)__ispm_end - start ? start : 0;
}

static int32_t reserve(const struct VpRequest* request) {
  const struct VpLoadableHeader header = {request->words[0], request->words[1], request->words[2]};
  if (request->count != sizeof header / 4 || header.code_bytes == 0 || header.code_bytes % 4 != 0)
    return VP_ERROR_MALFORMED;
  if (find_installed(request->id) != NULL || find_running(request->id) != NULL) return VP_ERROR_ID_IN_USE;
  if ((header.counters & owned_counters()) != 0) return VP_ERROR_COUNTER_OWNED;
  struct Installed* const place = find_installed(0);
  const uint32_t start = find_room(header.code_bytes);
  if (place == NULL || start == 0 || header.state_bytes > VP_MAX_STATE_BYTES) return VP_ERROR_NO_ROOM;

  // Word by word: memset would take five times as long, and a regulator's poll may be waiting.
  volatile uint32_t* const words = (volatile uint32_t*)place;
  for (unsigned index = 0; index < (offsetof(struct Installed, state) + header.state_bytes + 3) / 4; ++index)
    words[index] = 0;
  __asm__ volatile("" : : : "memory");
  place->component.id = request->id;
  place->component.claims.counters = header.counters;
  place->component.state = place->state;
  place->code_start = start;
  place->code_end = start + header.code_bytes;
  return (int32_t)start;
}

static int32_t start(struct Installed* place) {
  if (place->running) return VP_ERROR_MALFORMED;
  place->running = true;
  ((void (*)(struct VpComponent*))(place->code_start + (uint32_t)__link_offset))(&place->component);
  vp_add_component(&place->component);
  return 0;
}

static int32_t uninstall(struct Installed* place) {
  vp_remove_component(&place->component);
  uint32_t counters = place->component.claims.counters;
  for (unsigned counter = 0; counters != 0; ++counter, counters >>= 1) {
    if ((counters & 1) == 0) continue;
    // Its next owner finds it as at reset. Only a bus write clears the pending bit.
    vp_counter_stop(counter);
    *vp_counter_reg(counter, VP_COUNTER_VALUE) = 0;
    // Last, since on the board a line that is disabled while it is high stays high.
    *vp_counter_reg(counter, VP_COUNTER_EVENT_INFO) = 0;
  }
  place->component.id = 0;
  place->component.claims.counters = 0;
  return 0;
}

static int32_t serve(struct VpRequest* request) {
  if (request->id == 0 || request->count > VP_REQUEST_WORDS) return VP_ERROR_MALFORMED;
  if (request->operation == VP_REQUEST_RESERVE) return reserve(request);
  if (request->operation == VP_REQUEST_CONFIGURE) {
    struct VpComponent* const component = find_running(request->id);
    if (component == NULL) return VP_ERROR_NO_SUCH_COMPONENT;
    return component->on_request != NULL ? component->on_request(component, request->words, request->count)
                                         : VP_ERROR_MALFORMED;
  }
  if (request->count != 0 || (request->operation != VP_REQUEST_START && request->operation != VP_REQUEST_REMOVE)) {
    return VP_ERROR_MALFORMED;
  }
  struct Installed* const place = find_installed(request->id);
  if (place == NULL) return VP_ERROR_NO_SUCH_COMPONENT;
  return request->operation == VP_REQUEST_START ? start(place) : uninstall(place);
}

// One request for each call, so that the other components get their turn in between.
static void on_doorbell(struct VpComponent* self, uint32_t counters) {
  (void)self;
  (void)counters;
  volatile struct VpQueue* const queue = &vp_queue;
  if (queue->served == queue->submitted) return;
  struct VpRequest* const request = &vp_queue.requests[queue->served % VP_QUEUE_SLOTS];
  request->result = serve(request);
  __asm__ volatile("" : : : "memory");
  if (++queue->served != queue->submitted) *vp_counter_reg(VP_QUEUE_COUNTER, VP_COUNTER_VALUE) = VP_COUNTER_PENDING;
}

VP_COMPONENT(queue, 8) = {
    .claims = {.counters = 1U << VP_QUEUE_COUNTER},
    .pending_mask = 1U << VP_QUEUE_COUNTER,
    .on_pending = on_doorbell,
};
