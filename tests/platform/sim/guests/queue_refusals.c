// Tries what the queue must refuse, and what it must allow afterwards. Returns the line of the first surprise.
#include <vp/queue_client.h>

#define EXPECT(call, wanted) \
  if ((call) != (wanted)) return __LINE__

static int32_t reserve(uint32_t id, uint32_t code_bytes, uint32_t state_bytes, uint32_t counters) {
  uint32_t header[] = {code_bytes, state_bytes, counters};
  return vp_request(VP_REQUEST_RESERVE, id, header, 3);
}

int main(void) {
  uint32_t words[VP_REQUEST_WORDS] = {0};
  EXPECT(reserve(1, VP_ISPM_SIZE, 0, 0), VP_ERROR_NO_ROOM);
  EXPECT(reserve(1, 0xFFFFFFFC, 0, 0), VP_ERROR_NO_ROOM);
  EXPECT(reserve(1, 16, VP_MAX_STATE_BYTES + 1, 0), VP_ERROR_NO_ROOM);
  // A halt channel's, the regulator's, the runtime's and the queue's own.
  EXPECT(reserve(1, 16, 0, 1U << 3), VP_ERROR_COUNTER_OWNED);
  EXPECT(reserve(1, 16, 0, 1U << 4), VP_ERROR_COUNTER_OWNED);
  EXPECT(reserve(1, 16, 0, 1U << 20), VP_ERROR_COUNTER_OWNED);
  EXPECT(reserve(1, 16, 0, 1U << VP_QUEUE_COUNTER), VP_ERROR_COUNTER_OWNED);
  EXPECT(reserve(0, 16, 0, 0), VP_ERROR_MALFORMED);
  EXPECT(reserve(1, 18, 0, 0), VP_ERROR_MALFORMED);
  EXPECT(vp_request(99, 1, words, 0), VP_ERROR_MALFORMED);
  EXPECT(vp_request(VP_REQUEST_RESERVE, 1, words, 2), VP_ERROR_MALFORMED);
  EXPECT(vp_configure(1, words, 1000), VP_ERROR_MALFORMED);
  EXPECT(vp_configure(1, words, 1), VP_ERROR_NO_SUCH_COMPONENT);
  EXPECT(vp_remove(1), VP_ERROR_NO_SUCH_COMPONENT);

  const int32_t first = reserve(1, 64, 0, 1U << 30);
  if (first < VP_ISPM_BASE) return __LINE__;
  EXPECT(reserve(1, 16, 0, 0), VP_ERROR_ID_IN_USE);
  EXPECT(reserve(2, 16, 0, 1U << 30), VP_ERROR_COUNTER_OWNED);
  EXPECT(reserve(2, 16, 0, 0), first + 64);
  EXPECT(vp_remove(1), 0);
  EXPECT(reserve(3, 68, 0, 0), first + 80);
  EXPECT(reserve(4, 32, 0, 1U << 30), first);
  EXPECT(reserve(5, 32, 0, 0), first + 32);
  EXPECT(reserve(6, 4, 0, 0), VP_ERROR_NO_ROOM);
  return 0;
}
