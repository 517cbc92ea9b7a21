// MemPol's sliding window, apart from the hardware. docs/firmware.md has the steps; they are unconfirmed against the
// text of the MemPol paper. Totals wrap, so only their differences mean anything.
#ifndef VP_SLIDING_WINDOW_H_
#define VP_SLIDING_WINDOW_H_

#include <stdint.h>
#include <vp/regulator_log.h>

#define SLIDING_WINDOW_MOST_POLLS 128

struct SlidingWindow {
  uint32_t budget;  // Per period.
  uint32_t total;
  // While the rate is limited: for how many more polls, and the last set-point.
  uint32_t limited_polls;
  uint32_t set_point;
  uint32_t history[SLIDING_WINDOW_MOST_POLLS];
};

// From here the set-point climbs by one budget per poll, until the total has kept within it for a whole window.
static inline void sliding_window_limit(struct SlidingWindow* window, uint32_t length, uint32_t slot, uint32_t base) {
  window->limited_polls = length;
  window->set_point = base;
  window->history[slot] = base;
}

// Accounts for one period, and returns the set-point less the total. `slot` is the poll's number modulo `length`.
static inline int32_t sliding_window_poll(struct SlidingWindow* window, uint32_t length, uint32_t slot,
                                          uint32_t spend) {
  const uint32_t total = window->total += spend;
  if (window->limited_polls != 0) {
    --window->limited_polls;
    window->set_point += window->budget;
  } else {
    window->set_point = window->history[slot] + length * window->budget;
  }
  int32_t level = (int32_t)(window->set_point - total);
  if (level >= 0) {
    window->history[slot] = total;
    return level;
  }
  if (level < -VP_TOKEN_LIMIT) level = -VP_TOKEN_LIMIT;
  sliding_window_limit(window, length, slot, total + (uint32_t)level);
  return level;
}

// Turns the excess of this poll into a loan that is never paid back.
static inline void sliding_window_forgive(struct SlidingWindow* window, uint32_t length, uint32_t slot) {
  sliding_window_limit(window, length, slot, window->total);
}

#endif  // VP_SLIDING_WINDOW_H_
