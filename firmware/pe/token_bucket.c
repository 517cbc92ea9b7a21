// Regulates each core's memory bandwidth with a token bucket, which it polls once per period.
#include "token_bucket.h"

#include <vp/pe.h>

VP_PARAMETER(period) = 2000;
VP_PARAMETER(window) = 2;
VP_PARAMETER(weights[VP_NUM_COSTS]) = {10000, 0, 6120, 4400};
VP_PARAMETER(budgets[VP_NUM_CORES]) = {172000, 172000, 172000, 172000};

// Not in .bss, whose clearing would let the cores' first requests pass uncounted.
struct VpRegulatorLog vp_regulator_log __attribute__((section(".data.log")));

// Counters 4 to 19, as the board's software allots them.
#define COUNTERS 0x000FFFF0
static inline unsigned counter_of(unsigned core, unsigned cost) { return VP_NUM_CORES * (1 + cost) + core; }

static void count_requests(unsigned core) {
  vp_counter_setup(counter_of(core, VP_LLC_READS), vp_sel_llc(core, VP_SPU_READ_REQUEST), VP_INFO_COUNT);
  vp_counter_setup(counter_of(core, VP_LLC_WRITES), vp_sel_llc(core, VP_SPU_WRITE_REQUEST), VP_INFO_COUNT);
  vp_counter_setup(counter_of(core, VP_MEM_READS), vp_sel_dram(core, VP_SPU_READ_REQUEST), VP_INFO_COUNT);
  vp_counter_setup(counter_of(core, VP_MEM_WRITES), vp_sel_dram(core, VP_SPU_WRITE_REQUEST), VP_INFO_COUNT);
}

struct Core {
  struct TokenBucket bucket;
  uint32_t counts[VP_NUM_COSTS];
};

static inline void poll_core(unsigned index, struct Core* core, const uint32_t* weights, struct VpCorePoll* poll) {
  // Subtract rather than clear: an event between a read and a clear would be lost.
#pragma GCC unroll 4
  for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) {
    const uint32_t count = vp_counter_read(counter_of(index, cost));
    poll->requests[cost] = (count - core->counts[cost]) & VP_COUNTER_VALUE_MASK;
    core->counts[cost] = count;
  }
  const unsigned channel = VP_HALT_CHANNEL0 + index;
  const bool acknowledged = (vp_counter_read(channel) & VP_HALT_ACKNOWLEDGED) != 0;
  const uint32_t decision = token_bucket_poll(&core->bucket, poll->requests, weights, acknowledged);
  if (decision != VP_DECISION_NONE) {
    vp_counter_write(channel, decision == VP_DECISION_HALT ? VP_HALT_COMMAND : VP_RESUME_COMMAND);
  }
  poll->decision = decision;
  poll->level = core->bucket.level;
}

static struct Core cores[VP_NUM_CORES] __attribute__((section(".data.cores")));

static void poll_cores(struct VpComponent* self) {
  struct VpPoll* poll = &vp_regulator_log.records[vp_regulator_log.written % VP_REGULATOR_LOG_RECORDS];
  poll->cycle = vp_now();
  const uint32_t weights[] = {vp_param_weights[0], vp_param_weights[1], vp_param_weights[2], vp_param_weights[3]};
#pragma GCC unroll 4
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) poll_core(core, &cores[core], weights, &poll->cores[core]);
  __asm__ volatile("" : : : "memory");
  ++vp_regulator_log.written;
  vp_timer_at(self, self->deadline + vp_param_period);
}

static void start(struct VpComponent* self) {
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    count_requests(core);
    cores[core].bucket = token_bucket_make((int32_t)vp_param_budgets[core], (int32_t)vp_param_window);
  }
  vp_timer_at(self, vp_now() + vp_param_period);
}

VP_COMPONENT(token_bucket, 1) = {.claims = {.counters = COUNTERS}, .on_start = start, .on_timer = poll_cores};
