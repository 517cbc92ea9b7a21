// Gives cores 1 to 3 a quota of LLC reads per period. It has a bug, which docs/guide-firmware.md finds.
#include <vp/pe.h>

VP_PARAMETER(period) = 600;
VP_PARAMETER(quota) = 3;

#define READS(core) (4 + (core))

static uint32_t seen[VP_NUM_CORES];
static int32_t debts[VP_NUM_CORES];
static bool halted[VP_NUM_CORES];

static void start(struct VpComponent* self) {
  for (unsigned core = 1; core < VP_NUM_CORES; ++core) {
    vp_counter_setup(READS(core), vp_sel_llc(core, VP_SPU_READ_REQUEST), VP_INFO_COUNT);
  }
  vp_timer_at(self, vp_now() + vp_param_period);
}

static void poll(struct VpComponent* self) {
  for (unsigned core = 1; core < VP_NUM_CORES; ++core) {
    const uint32_t count = vp_counter_read(READS(core));
    debts[core] += (int32_t)(vp_counter_gain(seen[core], count) - vp_param_quota);
    seen[core] = count;
    const bool started = vp_counter_read(VP_HALT_CHANNEL0 + core) != 0;
    if (debts[core] < 0 || !started) debts[core] = 0;

    const bool in_debt = debts[core] > 0;
    if (in_debt == halted[core]) continue;
    vp_try_set_halted(core, in_debt);
    halted[core] = in_debt;
  }
  vp_timer_at(self, self->deadline + vp_param_period);
}

VP_COMPONENT(quota, 1) = {.claims = {.counters = 0xE0}, .on_start = start, .on_timer = poll};
