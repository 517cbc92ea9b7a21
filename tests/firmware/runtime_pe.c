// Two components for the runtime's test. Each call leaves a letter and its cycle in `calls`.
#include <vp/pe.h>

VP_PARAMETER(pending_mask) = 0;
VP_PARAMETER(overflow_mask) = 0;
VP_PARAMETER(timer) = 0;
VP_METRIC(calls[32]);

static void note(char letter) {
  static unsigned count;
  vp_metric_calls[count++ % 32] = vp_now() << 8 | letter;
}

static void start_late(struct VpComponent* self) {
  vp_counter_setup(5, vp_sel_llc(0, VP_SPU_READ_REQUEST), VP_INFO_COUNT);
  vp_counter_setup(6, vp_sel_llc(1, VP_SPU_READ_REQUEST), VP_INFO_COUNT);
  vp_counter_write(6, VP_COUNTER_OVERFLOW - 2);
  self->pending_mask = vp_param_pending_mask;
  self->overflow_mask = vp_param_overflow_mask;
  if (vp_param_timer != 0) vp_timer_at(self, vp_param_timer);
}

static void start_early(struct VpComponent* self) { self->pending_mask = vp_param_pending_mask; }

static void pending_early(struct VpComponent* self, uint32_t counters) {
  note(counters == self->pending_mask ? 'P' : '?');
}

static void pending_late(struct VpComponent* self, uint32_t counters) {
  note(counters == self->pending_mask ? 'p' : '?');
}

static void overflow(struct VpComponent* self, uint32_t counters) {
  note(counters == self->overflow_mask ? 'o' : '?');
  vp_counter_write(6, 0);
}

static void timer(struct VpComponent* self) { note(self->timer_armed == 0 ? 't' : '?'); }

VP_COMPONENT(late, 7) = {
    .on_start = start_late, .on_pending = pending_late, .on_overflow = overflow, .on_timer = timer};
VP_COMPONENT(early, 2) = {.on_start = start_early, .on_pending = pending_early};
