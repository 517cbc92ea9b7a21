// What the built-in regulators share: their settings, their counters, their log and their pace.
#ifndef VP_REGULATOR_H_
#define VP_REGULATOR_H_

#include <vp/dma_regs.h>
#include <vp/pe.h>
#include <vp/regulator_log.h>

// Weak, so that two regulators in one image get as far as the check that names both.
#define SHARED __attribute__((weak))
// Not in .bss, whose clearing would let the cores' first requests pass uncounted.
#define PRELOADED(name) __attribute__((section(".data." name)))

SHARED VP_PARAMETER(period) = 2000;
SHARED VP_PARAMETER(weights[VP_NUM_COSTS]) = {10000, 0, 6120, 4400};
SHARED VP_PARAMETER(budgets[VP_NUM_CORES]) = {[0 ... VP_NUM_CORES - 1] = 172000};
SHARED PRELOADED("log") struct VpRegulatorLog vp_regulator_log;

#define EXPORT(symbol, value) __asm__(".weak " #symbol "\n.set " #symbol ", " VP_AS_TEXT(value))

// A regulator takes the DMA engine for one more core, which is halted by pausing it.
#ifdef VP_REGULATES_DMA
#include <vp/dma.h>
SHARED VP_PARAMETER(dma_budget) = 172000;
static inline bool is_dma(unsigned core) { return core == VP_NUM_CORES; }
static inline uint32_t budget_of(unsigned core) { return is_dma(core) ? vp_param_dma_budget : vp_param_budgets[core]; }

static inline uint32_t enforce_on_dma(bool in_debt) {
  static bool paused;
  if (in_debt == paused) return VP_DECISION_NONE;
  vp_dma_pause(paused = in_debt);
  return in_debt ? VP_DECISION_HALT : VP_DECISION_RESUME;
}
#else
static inline bool is_dma(unsigned core) { return (void)core, false; }
static inline uint32_t budget_of(unsigned core) { return vp_param_budgets[core]; }
#endif

#ifdef VP_COST_COUNTERS  // vp has allotted them: a number for each core and cost, or VP_NUM_COUNTERS for none.
#define REGULATOR_COUNTERS VP_COST_COUNTER_MASK
EXPORT(vp_halt_channels, VP_HALT_CHANNELS);
static const uint8_t cost_counters[VP_POLL_ROWS * VP_NUM_COSTS] = {VP_COST_COUNTERS};
static inline unsigned counter_of(unsigned core, unsigned cost) { return cost_counters[VP_NUM_COSTS * core + cost]; }
static inline bool is_counted(unsigned core, unsigned cost) { return counter_of(core, cost) != VP_NUM_COUNTERS; }
#else  // Counters 4 to 19, as the board's software allots them.
#define REGULATOR_COUNTERS 0x000FFFF0
static inline unsigned counter_of(unsigned core, unsigned cost) { return VP_BOARD_CORES * (1 + cost) + core; }
static inline bool is_counted(unsigned core, unsigned cost) { return (void)core, (void)cost, true; }
#endif

static inline bool is_regulated(unsigned core) { return is_counted(core, VP_LLC_READS); }

// The weighted sum of each core's counters at the last poll.
PRELOADED("totals") static uint32_t last_totals[VP_POLL_ROWS];

static inline void count_one(unsigned core, unsigned cost, uint32_t event_sel) {
  if (is_counted(core, cost)) vp_counter_setup(counter_of(core, cost), event_sel, VP_INFO_COUNT);
}

static inline uint32_t select_llc(unsigned core, unsigned event) {
  return is_dma(core) ? vp_sel_port(VP_PORT_DMA_SPU) | vp_sel_event(event) : vp_sel_llc(core, event);
}

static inline void count_requests(unsigned core) {
  const unsigned source = is_dma(core) ? VP_DMA_SOURCE(VP_NUM_CORES) : core;
  count_one(core, VP_LLC_READS, select_llc(core, VP_SPU_READ_REQUEST));
  count_one(core, VP_LLC_WRITES, select_llc(core, VP_SPU_WRITE_REQUEST));
  count_one(core, VP_MEM_READS, vp_sel_dram(source, VP_SPU_READ_REQUEST));
  count_one(core, VP_MEM_WRITES, vp_sel_dram(source, VP_SPU_WRITE_REQUEST));
}

// A copy that can stay in registers during a poll.
struct Weights {
  uint32_t of[VP_NUM_COSTS];
};

static inline struct Weights load_weights(void) {
  return (struct Weights){{vp_param_weights[0], vp_param_weights[1], vp_param_weights[2], vp_param_weights[3]}};
}

// Logs the core's counters, and returns what it has spent since the last poll. The weighted sum wraps as the counters
// do, so one difference serves for all four.
static inline uint32_t take_spend(unsigned core, const struct Weights* weights, struct VpCorePoll* row) {
  uint32_t total = 0;
#pragma GCC unroll 4
  for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) {
    if (!is_counted(core, cost)) continue;
    const uint32_t count = vp_counter_read(counter_of(core, cost));
    row->counts[cost] = count;
    // The DMA's writes hold the coherence unit, as reads do.
    total += count * weights->of[is_dma(core) && cost == VP_LLC_WRITES ? VP_LLC_READS : cost];
  }
  const uint32_t spend = vp_counter_gain(last_totals[core], total);
  last_totals[core] = total;
  return spend;
}

// Halts a core that is in debt and resumes one that is not; returns the command that it sent. While the core has not
// acknowledged the last one there is none, and the decision is taken again at the next poll.
static inline uint32_t enforce(unsigned core, int32_t level) {
#ifdef VP_REGULATES_DMA
  if (is_dma(core)) return enforce_on_dma(level < 0);
#endif
  if (level < 0) return !vp_is_halted(core) && vp_try_set_halted(core, true) ? VP_DECISION_HALT : VP_DECISION_NONE;
  return vp_is_halted(core) && vp_try_set_halted(core, false) ? VP_DECISION_RESUME : VP_DECISION_NONE;
}

// Opens the record of the poll that was due at `*due`, and moves that on to the next. Periods that have passed
// meanwhile are skipped, since a backlog would only grow, and give the cores no budget.
static inline struct VpPoll* begin_poll(uint32_t* due) {
  struct VpPoll* poll = &vp_regulator_log.records[vp_regulator_log.written % VP_REGULATOR_LOG_RECORDS];
  __asm__("" : "+r"(poll));  // Or GCC multiplies the address out again for each core.
  const uint32_t period = vp_param_period;
  const uint32_t now = vp_now();
  uint32_t missed = 0;
  uint32_t next = *due + period;
  for (; __builtin_expect((int32_t)(now - next) >= 0, 0); next += period) ++missed;
  *due = next;
  poll->cycle = now;
  poll->missed_periods = missed;
  return poll;
}

static inline void end_poll(void) {
  __asm__ volatile("" : : : "memory");
  ++vp_regulator_log.written;
}

#endif  // VP_REGULATOR_H_
