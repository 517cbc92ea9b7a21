// Halts core 1 in every other period, and keeps no regulator's log. Macros choose how it waits and how it works.
#include <vp/pe.h>

#ifdef DECLARED
VP_PARAMETER(period) = 2000;
#define PERIOD vp_param_period
#else
#define PERIOD 2000
#endif

VP_PARAMETER(work) = 0;
// Every so many polls take that long.
VP_PARAMETER(every) = 1;
// Its own account, to check the platform's against.
VP_METRIC(polls);
VP_METRIC(longest);
VP_METRIC(overruns);

static inline void delay(uint32_t cycles) {
  for (const uint32_t from = vp_now(); vp_now() - from < cycles;) {
  }
}

static inline void poll(void) {
  const uint32_t began = vp_now();
  vp_try_set_halted(1, ++vp_metric_polls & 1);
  const uint32_t work = vp_metric_polls % vp_param_every == 0 ? vp_param_work : 0;
#ifdef COUNTS
  for (uint32_t left = work / 4; left != 0; --left) __asm__ volatile("");
#else
  delay(work);
#endif
  const uint32_t took = vp_now() - began;
  if (took > vp_metric_longest) vp_metric_longest = took;
  if (took > 2000) ++vp_metric_overruns;
}

#if defined(RUNTIME)
static void on_timer(struct VpComponent* self) {
  poll();
  vp_timer_at(self, self->deadline + PERIOD);
}
static void start(struct VpComponent* self) { vp_timer_at(self, vp_now() + PERIOD); }
VP_COMPONENT(toggle, 1) = {.on_start = start, .on_timer = on_timer};

#elif defined(DEADLINE)
int main(void) {
  for (uint32_t next = vp_now() + PERIOD;; next += PERIOD) {
    while ((int32_t)(vp_now() - next) < 0) {
    }
    poll();
  }
}

#elif defined(ELAPSED)
int main(void) {
  for (;;) {
    const uint32_t start = vp_now();
    poll();
    while (vp_now() - start < PERIOD) {
    }
  }
}

#elif defined(SLEEPS)
int main(void) {
  for (;;) {
    poll();
    delay(PERIOD);
  }
}

#elif defined(EVENTS)
int main(void) {
  vp_counter_setup(4, vp_sel_llc(0, VP_SPU_READ_REQUEST), VP_INFO_COUNT);
  for (;;) {
    vp_wait_pending(1 << 4);
    poll();
  }
}
#endif
