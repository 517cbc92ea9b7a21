// MemPol: a sliding window for each core, and one over their sum that lends them the bandwidth that goes unused.
#include "regulator.h"
#include "sliding_window.h"

SHARED VP_PARAMETER(window) = 2;
// 1 for each core that lends and borrows, and their tokens per period together. With 0 tokens, nothing is lent.
VP_PARAMETER(mempol_pool[VP_POLL_ROWS]) = {[0 ... VP_POLL_ROWS - 1] = 1};
VP_PARAMETER(global_budget) = 0;

// The platform refuses a longer one.
EXPORT(vp_longest_window, SLIDING_WINDOW_MOST_POLLS);

PRELOADED("windows") static struct SlidingWindow windows[VP_POLL_ROWS];
PRELOADED("windows") static struct SlidingWindow global;
static uint32_t next_slot;

static void poll_cores(struct VpComponent* self) {
  uint32_t due = self->deadline;
  struct VpPoll* poll = begin_poll(&due);
  vp_timer_at(self, due);
  const uint32_t length = vp_param_window;
  const uint32_t slot = next_slot;
  next_slot = slot + 1 < length ? slot + 1 : 0;

  const struct Weights weights = load_weights();
  uint32_t spends[VP_POLL_ROWS];
  uint32_t sum = 0;
#pragma GCC unroll 9
  for (unsigned core = 0; core < VP_POLL_ROWS; ++core) {
    if (!is_regulated(core)) continue;
    spends[core] = take_spend(core, &weights, &poll->cores[core]);
    sum += spends[core] & -vp_param_mempol_pool[core];
  }
  const bool lends = global.budget != 0 && sliding_window_poll(&global, length, slot, sum) >= 0;

#pragma GCC unroll 9
  for (unsigned core = 0; core < VP_POLL_ROWS; ++core) {
    if (!is_regulated(core)) continue;
    int32_t level = sliding_window_poll(&windows[core], length, slot, spends[core]);
    if (level < 0 && lends && vp_param_mempol_pool[core] != 0) {
      sliding_window_forgive(&windows[core], length, slot);
      level = 0;
    }
    poll->cores[core].decision = enforce(core, level);
    poll->cores[core].level = level;
  }
  end_poll();
}

static void start(struct VpComponent* self) {
#pragma GCC unroll 1
  for (unsigned core = 0; core < VP_POLL_ROWS; ++core) {
    count_requests(core);
    windows[core].budget = budget_of(core);
  }
  global.budget = vp_param_global_budget;
  vp_timer_at(self, vp_now() + vp_param_period);
}

VP_COMPONENT(mempol, 1) = {.claims = {.counters = REGULATOR_COUNTERS}, .on_start = start, .on_timer = poll_cores};
