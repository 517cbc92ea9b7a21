// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
// The queue in the DSPM through which software on one core installs, configures and removes components. The component
// `queue` serves it, and vp/queue_client.h is the other end. Cores store only whole words to it.
#ifndef VP_QUEUE_H_
#define VP_QUEUE_H_

#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdint.h>
#endif

// The client makes this counter pending after each request.
#define VP_QUEUE_COUNTER 21
#define VP_QUEUE_SLOTS 4
#define VP_REQUEST_WORDS 12

// Words: a VpLoadableHeader. Sets aside ISPM, state and counters, and returns the address for the code.
#define VP_REQUEST_RESERVE 1
// No words. Runs the code that the client has stored there.
#define VP_REQUEST_START 2
// The words are for the component's on_request.
#define VP_REQUEST_CONFIGURE 3
// No words. Stops an installed component, or drops a reservation.
#define VP_REQUEST_REMOVE 4

#define VP_ERROR_MALFORMED (-1)
#define VP_ERROR_NO_ROOM (-2)
#define VP_ERROR_COUNTER_OWNED (-3)
#define VP_ERROR_ID_IN_USE (-4)
#define VP_ERROR_NO_SUCH_COMPONENT (-5)
// From the client alone: the run's firmware has no queue.
#define VP_ERROR_NO_QUEUE (-6)

#define VP_MAX_INSTALLED 4
#define VP_MAX_STATE_BYTES 256

struct VpRequest {
  uint32_t operation;
  uint32_t id;  // Not 0.
  uint32_t count;
  uint32_t words[VP_REQUEST_WORDS];
  int32_t result;
};

struct VpQueue {
  uint32_t submitted;  // By the client, after request n is whole at n % VP_QUEUE_SLOTS.
  uint32_t served;     // By the PE, after its result is.
  struct VpRequest requests[VP_QUEUE_SLOTS];
};

// A loadable component is this, and then position-independent code that begins with its set-up function.
struct VpLoadableHeader {
  uint32_t code_bytes;
  uint32_t state_bytes;
  uint32_t counters;
};

#endif  // VP_QUEUE_H_
