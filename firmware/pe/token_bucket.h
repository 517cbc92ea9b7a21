// The token bucket's arithmetic and decisions, apart from the hardware.
#ifndef VP_TOKEN_BUCKET_H_
#define VP_TOKEN_BUCKET_H_

#include <stdbool.h>
#include <stdint.h>
#include <vp/regulator_log.h>

// Keeps the level of a core that never halts from wrapping. The platform keeps capacity and spend below it too.
#define TOKEN_LIMIT 0x3FFFFFFF

struct TokenBucket {
  int32_t budget;  // Per period.
  int32_t capacity;
  int32_t level;
  bool halted;
};

// A bucket starts full.
static inline struct TokenBucket token_bucket_make(int32_t budget, int32_t window) {
  const struct TokenBucket bucket = {budget, budget * window, budget * window, false};
  return bucket;
}

// Accounts for one period and returns the command to send. While the core has not acknowledged the last command there
// is none, and the decision is taken again at the next poll.
static inline uint32_t token_bucket_poll(struct TokenBucket* bucket, const uint32_t requests[VP_NUM_COSTS],
                                         const uint32_t weights[VP_NUM_COSTS], bool acknowledged) {
  uint32_t spend = 0;
#pragma GCC unroll 4
  for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) spend += requests[cost] * weights[cost];

  int32_t level = bucket->level + bucket->budget - (int32_t)spend;
  if (level > bucket->capacity) level = bucket->capacity;
  if (level < -TOKEN_LIMIT) level = -TOKEN_LIMIT;
  bucket->level = level;

  if (!acknowledged || bucket->halted == (level < 0)) return VP_DECISION_NONE;
  bucket->halted = level < 0;
  return bucket->halted ? VP_DECISION_HALT : VP_DECISION_RESUME;
}

#endif  // VP_TOKEN_BUCKET_H_
