// Regulates each core's memory bandwidth with a token bucket, which it polls once per period.
#include "token_bucket.h"

#include "regulator.h"

SHARED VP_PARAMETER(window) = 2;

PRELOADED("buckets") static struct TokenBucket buckets[VP_POLL_ROWS];

static void poll_cores(struct VpComponent* self) {
  uint32_t due = self->deadline;
  struct VpPoll* poll = begin_poll(&due);
  vp_timer_at(self, due);
  const struct Weights weights = load_weights();
#pragma GCC unroll 9
  for (unsigned core = 0; core < VP_POLL_ROWS; ++core) {
    if (!is_regulated(core)) continue;
    struct VpCorePoll* row = &poll->cores[core];
    const int32_t level = token_bucket_poll(&buckets[core], take_spend(core, &weights, row));
    row->decision = enforce(core, level);
    row->level = level;
  }
  end_poll();
}

static void start(struct VpComponent* self) {
#pragma GCC unroll 1
  for (unsigned core = 0; core < VP_POLL_ROWS; ++core) {
    count_requests(core);
    buckets[core] = token_bucket_make((int32_t)budget_of(core), (int32_t)vp_param_window);
  }
  vp_timer_at(self, vp_now() + vp_param_period);
}

VP_COMPONENT(token_bucket, 1) = {.claims = {.counters = REGULATOR_COUNTERS}, .on_start = start, .on_timer = poll_cores};
