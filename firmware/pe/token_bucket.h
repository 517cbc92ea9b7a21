// The token bucket's arithmetic, apart from the hardware.
#ifndef VP_TOKEN_BUCKET_H_
#define VP_TOKEN_BUCKET_H_

#include <stdint.h>
#include <vp/regulator_log.h>

struct TokenBucket {
  int32_t budget;  // Per period.
  int32_t capacity;
  int32_t level;
};

// A bucket starts full.
static inline struct TokenBucket token_bucket_make(int32_t budget, int32_t window) {
  const struct TokenBucket bucket = {budget, budget * window, budget * window};
  return bucket;
}

// Accounts for one period and returns the level.
static inline int32_t token_bucket_poll(struct TokenBucket* bucket, uint32_t spend) {
  int32_t level = bucket->level + bucket->budget - (int32_t)spend;
  if (level < 0) {
    if (__builtin_expect(level < -VP_TOKEN_LIMIT, 0)) level = -VP_TOKEN_LIMIT;
  } else if (level > bucket->capacity) {
    level = bucket->capacity;
    if (level < 0) __builtin_unreachable();  // Spares the caller a second look at the sign.
  }
  bucket->level = level;
  return level;
}

#endif  // VP_TOKEN_BUCKET_H_
