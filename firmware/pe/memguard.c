// MemGuard: each core has a quota of LLC reads per period. Its halt channel counts them from a preload, so the read
// that uses up the quota overflows it into the halt command, and interrupts the core with no help from the PE. The PE
// only resumes the cores and preloads the channels when a period begins. What a core spends beyond its budget, while
// a halt is on its way, comes off its next quotas.
#include "regulator.h"

// Set in any preload, and clear in a command and in an acknowledgement.
#define PRELOAD_BIT 0x20000000
// A core that is on its way to sleep gives no event to wait for.
#define RETRY_CYCLES 200

enum Channel {
  kArmed,      // It counts, and may have overflowed.
  kHalted,     // It overflowed in a period that is over, and the core's debt takes all of this one's budget.
  kUnarmed,    // The core is starting or resuming, and its acknowledgement would overwrite a preload.
  kResumeDue,  // It overflowed in a period that is over, and the core has tokens again.
};

PRELOADED("channels") static enum Channel channels[VP_NUM_CORES] = {[0 ... VP_NUM_CORES - 1] = kUnarmed};
// For this period: the budget less the debt, and the reads that came before it.
static int32_t allowances[VP_NUM_CORES];
static uint32_t reads_before[VP_NUM_CORES];
// Times 2^31, since a division would hold up each preload.
static uint32_t reads_per_token;
static uint32_t period_end;

static inline uint32_t read_channel(unsigned core) { return vp_counter_read(VP_HALT_CHANNEL0 + core); }

// What the core has read since the period began comes off its quota. With none left, the preload is the halt command.
static inline void arm(unsigned core) {
  *vp_counter_reg(VP_HALT_CHANNEL0 + core, VP_COUNTER_EVENT_SEL) = vp_sel_llc(core, VP_SPU_READ_REQUEST);
  const int32_t allowance = allowances[core];
  const uint32_t quota = allowance > 0 ? (uint64_t)(2 * (uint32_t)allowance) * reads_per_token >> 32 : 0;
  const uint32_t before = reads_before[core];
  const uint32_t used = vp_counter_gain(before, vp_counter_read(counter_of(core, VP_LLC_READS)));
  vp_counter_write(VP_HALT_CHANNEL0 + core, VP_HALT_COMMAND - (used < quota ? quota - used : 0));
  channels[core] = kArmed;
}

// The channel stops before it is read: an overflow between that and the next write would be a halt that the PE does
// not know of.
static inline enum Channel disarm(unsigned core) {
  vp_counter_stop(VP_HALT_CHANNEL0 + core);
  (void)*vp_counter_reg(VP_HALT_CHANNEL0 + core, VP_COUNTER_EVENT_SEL);  // Outlasts an event that has already matched.
  const bool ran_out = (read_channel(core) & PRELOAD_BIT) == 0;
  if (!ran_out) vp_counter_write(VP_HALT_CHANNEL0 + core, VP_HALT_ACKNOWLEDGED);
  return ran_out ? kHalted : kUnarmed;
}

// Takes each channel as far as its core's answers allow, and asks to be called when there may be more.
static void advance(struct VpComponent* self) {
  uint32_t deadline = period_end;
  uint32_t awaited_reads = 0;
#pragma GCC unroll 9
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    if (!is_regulated(core)) continue;
    if (channels[core] == kArmed || channels[core] == kHalted) continue;
    if (!vp_acknowledged(core)) {
      const uint32_t retry = vp_now() + RETRY_CYCLES;
      if (channels[core] == kResumeDue && (int32_t)(retry - deadline) < 0) deadline = retry;
    } else if (channels[core] == kResumeDue) {
      vp_counter_write(VP_HALT_CHANNEL0 + core, VP_RESUME_COMMAND);
      channels[core] = kUnarmed;
    } else {
      arm(core);
    }
    // A core needs no preload until it reads.
    if (channels[core] == kUnarmed) awaited_reads |= 1U << counter_of(core, VP_LLC_READS);
  }
  self->pending_mask = awaited_reads;
  vp_timer_at(self, deadline);
}

static inline void end_period(void) {
  struct VpPoll* poll = begin_poll(&period_end);
  const struct Weights weights = load_weights();
#pragma GCC unroll 9
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    if (!is_regulated(core)) continue;
    struct VpCorePoll* row = &poll->cores[core];
    enum Channel channel = channels[core] == kArmed ? disarm(core) : channels[core];
    const uint32_t spend = take_spend(core, &weights, row);
    reads_before[core] = row->counts[VP_LLC_READS];
    int32_t level = allowances[core] - (int32_t)spend;
    if (__builtin_expect(level < -VP_TOKEN_LIMIT, 0)) level = -VP_TOKEN_LIMIT;
    // A debt carries over, and savings do not.
    const int32_t allowance = (int32_t)vp_param_budgets[core] + (level < 0 ? level : 0);
    uint32_t decision = VP_DECISION_NONE;
    if (channel == kHalted && allowance > 0) {
      channel = kResumeDue;
      decision = VP_DECISION_RESUME;
    }
    allowances[core] = allowance;
    channels[core] = channel;
    row->level = level;
    row->decision = decision;
  }
  end_poll();
}

static void on_timer(struct VpComponent* self) {
  if ((int32_t)(vp_now() - period_end) >= 0) end_period();
  advance(self);
}

static void on_read(struct VpComponent* self, uint32_t counters) {
  (void)counters;
  advance(self);
}

static void start(struct VpComponent* self) {
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) count_requests(core);
  // One counter cannot weigh requests, so each read pays for the most that it can cause.
  uint32_t price = 0;
  for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) price += vp_param_weights[cost];
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) allowances[core] = (int32_t)vp_param_budgets[core];
  reads_per_token = (1U << 31) / price + 1;
  period_end = vp_now() + vp_param_period;
  advance(self);
}

VP_COMPONENT(memguard, 1) = {
    .claims = {.counters = REGULATOR_COUNTERS}, .on_start = start, .on_timer = on_timer, .on_pending = on_read};
