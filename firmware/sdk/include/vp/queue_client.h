// For a program on one core: installs, configures and removes components of the PE. Each call waits for its answer, and
// returns 0 or more, or one of VP_ERROR_*.
#ifndef VP_QUEUE_CLIENT_H_
#define VP_QUEUE_CLIENT_H_

#include <vp/mmio.h>
#include <vp/queue.h>

// The platform builds NAME.c, from the program's folder, and puts the result into the array vp_loadable_NAME.
#define VP_LOADABLE_IMAGE(name) __attribute__((section(".data.vp_param"))) uint32_t vp_loadable_##name[1024]

#ifdef __linux__
// A process gets these from process.c, which asks the driver. If that fails, they return VP_ERROR_NO_QUEUE.
#ifdef __cplusplus
extern "C" {
#endif
int32_t vp_request(uint32_t operation, uint32_t id, uint32_t* words, uint32_t count);
int32_t vp_install(uint32_t id, const uint32_t* image);
#ifdef __cplusplus
}
#endif
#else
// The platform sets it to the firmware's vp_queue.
__attribute__((weak, section(".data.vp_param"))) volatile uint32_t vp_queue_address;

// `words` go out, and come back with the reply.
static inline int32_t vp_request(uint32_t operation, uint32_t id, uint32_t* words, uint32_t count) {
  volatile struct VpQueue* const queue = (volatile struct VpQueue*)(uintptr_t)vp_queue_address;
  if (queue == 0) return VP_ERROR_NO_QUEUE;
  const uint32_t number = queue->submitted;
  volatile struct VpRequest* const request = &queue->requests[number % VP_QUEUE_SLOTS];
  request->operation = operation;
  request->id = id;
  request->count = count;
  for (uint32_t index = 0; index < count && index < VP_REQUEST_WORDS; ++index) request->words[index] = words[index];
  queue->submitted = number + 1;
  *vp_counter_reg(VP_QUEUE_COUNTER, VP_COUNTER_VALUE) = VP_COUNTER_PENDING;
  while (queue->served == number) {
  }
  for (uint32_t index = 0; index < count && index < VP_REQUEST_WORDS; ++index) words[index] = request->words[index];
  return request->result;
}

static inline int32_t vp_install(uint32_t id, const uint32_t* image) {
  uint32_t header[] = {image[0], image[1], image[2]};
  const unsigned header_words = sizeof header / sizeof header[0];
  const int32_t address = vp_request(VP_REQUEST_RESERVE, id, header, header_words);
  if (address < 0) return address;
  // The board's PE cannot store to its own ISPM.
  for (uint32_t index = 0; index < image[0] / 4; ++index) vp_reg32(address)[index] = image[header_words + index];
  return vp_request(VP_REQUEST_START, id, 0, 0);
}
#endif

static inline int32_t vp_configure(uint32_t id, uint32_t* words, uint32_t count) {
  return vp_request(VP_REQUEST_CONFIGURE, id, words, count);
}

static inline int32_t vp_remove(uint32_t id) { return vp_request(VP_REQUEST_REMOVE, id, 0, 0); }

#endif  // VP_QUEUE_CLIENT_H_
