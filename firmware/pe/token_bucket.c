// Regulates each core's memory bandwidth with a token bucket, which it polls once per period.
#include "token_bucket.h"

#include <vp/counter_instructions.h>
#include <vp/halt.h>
#include <vp/mmio.h>
#include <vp/parameter.h>

VP_PARAMETER(period) = 2000;
VP_PARAMETER(window) = 2;
VP_PARAMETER(weights[VP_NUM_COSTS]) = {10000, 0, 6120, 4400};
VP_PARAMETER(budgets[VP_NUM_CORES]) = {172000, 172000, 172000, 172000};

// Not in .bss, whose clearing would let the cores' first requests pass uncounted.
struct VpRegulatorLog vp_regulator_log __attribute__((section(".data.log")));

// Counters 4 to 19, as the board's software allots them.
VP_OWN_COUNTERS(0x000FFFF0);
static inline unsigned counter_of(unsigned core, unsigned cost) { return VP_NUM_CORES * (1 + cost) + core; }

static void select_events(unsigned counter, unsigned port, unsigned event, unsigned source_mask, unsigned source) {
  *vp_counter_reg(counter, VP_COUNTER_EVENT_INFO) = 0;
  *vp_counter_reg(counter, VP_COUNTER_EVENT_SEL) =
      port << VP_SEL_PORT_VALUE_SHIFT | 0xFU << VP_SEL_PORT_MASK_SHIFT | source << VP_SEL_SOURCE_VALUE_SHIFT |
      source_mask << VP_SEL_SOURCE_MASK_SHIFT | event << VP_SEL_EVENT_VALUE_SHIFT | 0xFU << VP_SEL_EVENT_MASK_SHIFT;
}

static void count_requests(unsigned core) {
  select_events(counter_of(core, VP_LLC_READS), VP_PORT_CORE_SPU0 + core, VP_SPU_READ_REQUEST, 0, 0);
  select_events(counter_of(core, VP_LLC_WRITES), VP_PORT_CORE_SPU0 + core, VP_SPU_WRITE_REQUEST, 0, 0);
  select_events(counter_of(core, VP_MEM_READS), VP_PORT_MEMORY_SPU, VP_SPU_READ_REQUEST, 0xF, core);
  select_events(counter_of(core, VP_MEM_WRITES), VP_PORT_MEMORY_SPU, VP_SPU_WRITE_REQUEST, 0xF, core);
}

static inline uint32_t cycle(void) {
  uint32_t now;
  __asm__ volatile("csrr %0, mcycle" : "=r"(now) : : "memory");
  return now;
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

int main(void) {
  static struct Core cores[VP_NUM_CORES];
  uint32_t weights[VP_NUM_COSTS];
  for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) weights[cost] = vp_param_weights[cost];
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    count_requests(core);
    cores[core].bucket = token_bucket_make((int32_t)vp_param_budgets[core], (int32_t)vp_param_window);
  }

  // Deadlines follow each other, not the end of a poll, so the period does not drift.
  const uint32_t period = vp_param_period;
  for (uint32_t deadline = cycle() + period;; deadline += period) {
    struct VpPoll* poll = &vp_regulator_log.records[vp_regulator_log.written % VP_REGULATOR_LOG_RECORDS];
    while ((int32_t)(cycle() - deadline) < 0) {
    }
    poll->cycle = cycle();
#pragma GCC unroll 4
    for (unsigned core = 0; core < VP_NUM_CORES; ++core) poll_core(core, &cores[core], weights, &poll->cores[core]);
    __asm__ volatile("" : : : "memory");
    ++vp_regulator_log.written;
  }
}
