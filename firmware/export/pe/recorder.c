// Does on the board what the platform does from outside: it drains the regulator's log and samples counters.
#include <stdbool.h>
#include <stddef.h>
#include <vp/pe.h>
#include <vp/regulator_log.h>

#include "../tape.h"

#ifndef VP_SAMPLED_COUNTERS
#define VP_SAMPLED_COUNTERS 1
#endif

// How long a core may have to wait for it to stop.
#define LONGEST_NAP 65536
// A key, and a sample of all counters or a poll of wide rows.
#define LONGEST_ENTRY_WORDS 40

// From pe.ld.
extern uint32_t __stack_limit[], __stack_top[];
extern struct VpRegulatorLog vp_regulator_log __attribute__((weak));

struct VpRecorderOrders vp_recorder_orders __attribute__((section(".data.recorder")));
volatile struct VpRecorderStatus vp_recorder __attribute__((section(".data.recorder")));

static uint32_t last_values[VP_NUM_COUNTERS];
static uint32_t sample_due;
static uint32_t entries_until_key;

// Before the first poll, that is one of zeros.
static inline const struct VpPoll* poll_before(uint32_t number) {
  return &vp_regulator_log.records[(number - 1) % VP_REGULATOR_LOG_RECORDS];
}

// Returns where the entry goes, or NULL if the tape is full.
static uint32_t* open_entry(void) {
  const uint32_t index = vp_recorder.words;
  uint32_t* const next = __stack_limit + index;
  if ((uintptr_t)(next + LONGEST_ENTRY_WORDS) + VP_TAPE_STACK_BYTES > (uintptr_t)__stack_top) return NULL;
  if (entries_until_key-- != 0) return next;

  entries_until_key = VP_TAPE_ENTRIES_PER_KEY;
  struct VpTapeKey* const key = (struct VpTapeKey*)next;
  key->mark = vp_tape_key_mark(index);
  key->polls = vp_recorder.polls;
  if (&vp_regulator_log != NULL) {
    const struct VpPoll* const last = poll_before(key->polls);
    key->cycle = last->cycle;
    for (unsigned core = 0; core < VP_NUM_CORES; ++core) key->levels[core] = (uint32_t)last->cores[core].level;
  }
  return (uint32_t*)(key + 1);
}

static inline void close_entry(const uint32_t* end) { vp_recorder.words = (uint32_t)(end - __stack_limit); }

static inline uint32_t* pack_row(uint32_t* out, const struct VpCorePoll* last, const struct VpCorePoll* row,
                                 uint32_t budget, const uint32_t* weights) {
  uint32_t requests[VP_NUM_COSTS];
  uint32_t any_bits = 0;
  uint32_t packed = 0;
  uint32_t paid = (uint32_t)last->level + budget;
#pragma GCC unroll 4
  for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) {
    requests[cost] = row->counts[cost] - last->counts[cost];  // Across a wrap it is wide, and the reader masks it.
    any_bits |= requests[cost];
    packed |= requests[cost] << VP_ROW_REQUEST_BITS * cost;
    paid -= requests[cost] * weights[cost];
  }
  const uint32_t decision = row->decision << VP_ROW_DECISION_SHIFT;
  const uint32_t level = (uint32_t)row->level;
  if (__builtin_expect(any_bits >> VP_ROW_REQUEST_BITS != 0, 0)) {
    *out++ = decision | (uint32_t)VP_ROW_WIDE << VP_ROW_FORM_SHIFT;
#pragma GCC unroll 4
    for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) *out++ = requests[cost];
    *out++ = level;
  } else if (__builtin_expect(level == paid, 1)) {
    *out++ = packed | decision | (uint32_t)VP_ROW_PAID << VP_ROW_FORM_SHIFT;
  } else if (level == (uint32_t)last->level) {
    *out++ = packed | decision | (uint32_t)VP_ROW_SAME_LEVEL << VP_ROW_FORM_SHIFT;
  } else {
    *out++ = packed | decision | (uint32_t)VP_ROW_LEVEL << VP_ROW_FORM_SHIFT;
    *out++ = level;
  }
  return out;
}

static inline void record_poll(uint32_t number) {
  uint32_t* out = open_entry();
  if (out == NULL) return;
  const struct VpPoll* const last = poll_before(number);
  const struct VpPoll* const poll = poll_before(number + 1);
  if (poll->missed_periods != 0) *out++ = poll->missed_periods << VP_TAPE_KIND_BITS | VP_TAPE_MISSED;
  *out++ = (poll->cycle - last->cycle) << VP_TAPE_KIND_BITS | VP_TAPE_POLL;
  const uint32_t* const given = vp_recorder_orders.weights;
  const uint32_t weights[VP_NUM_COSTS] = {given[0], given[1], given[2], given[3]};
#pragma GCC unroll 1
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    out = pack_row(out, &last->cores[core], &poll->cores[core], vp_recorder_orders.budgets[core], weights);
  }
  close_entry(out);
}

static inline void record_polls(void) {
  const uint32_t written = vp_regulator_log.written;
  if (written - vp_recorder.polls >= VP_REGULATOR_LOG_RECORDS) {
    vp_recorder.polls = written;  // They are overwritten. The next key tells the reader.
    entries_until_key = 0;
  }
  for (uint32_t number = vp_recorder.polls; number != written; vp_recorder.polls = ++number) record_poll(number);
}

// Puts what each counter has gained into `gains`.
__attribute__((noinline)) static void read_counters(uint32_t* gains) {
  // Nothing else happens between the readings, so that they are nearly of one moment.
#pragma GCC unroll 32
  for (int index = 0; index < VP_SAMPLED_COUNTERS; ++index) {
    gains[index] = vp_counter_read(vp_recorder_orders.counters[index]);
  }
#pragma GCC unroll 1
  for (int index = 0; index < VP_SAMPLED_COUNTERS; ++index) {
    const uint32_t value = gains[index];
    if (__builtin_expect((vp_recorder_orders.maxima >> index & 1) != 0, 0)) {
      vp_counter_write(vp_recorder_orders.counters[index], 0);
    } else {
      gains[index] = value - last_values[index];
      last_values[index] = value;
    }
  }
}

static inline void record_sample(void) {
  ++vp_recorder.samples;
  uint32_t* const out = open_entry();
  if (out == NULL) return;
  *out = VP_SAMPLED_COUNTERS << VP_TAPE_KIND_BITS | VP_TAPE_SAMPLE;
  read_counters(out + 1);
  close_entry(out + 1 + VP_SAMPLED_COUNTERS);
}

static inline uint32_t earlier(uint32_t one, uint32_t other) { return (int32_t)(one - other) < 0 ? one : other; }

// It wakes with the regulator, which the runtime calls first, so that its own work follows a poll and delays none.
static void sleep_on(struct VpComponent* self) {
  uint32_t deadline = vp_now() + LONGEST_NAP;
  if (VP_SAMPLED_COUNTERS != 0 && vp_recorder.stopped == 0) deadline = earlier(deadline, sample_due);
  if (&vp_regulator_log != NULL && vp_components->timer_armed != 0) {
    deadline = earlier(deadline, vp_components->deadline);
  }
  vp_timer_at(self, deadline);
}

static void record(struct VpComponent* self) {
  if (vp_recorder.stopped == 0) {
    const bool stops = vp_recorder.stop != 0;
    if (&vp_regulator_log != NULL) record_polls();
    if (VP_SAMPLED_COUNTERS != 0 && (stops || (int32_t)(vp_now() - sample_due) >= 0)) {
      record_sample();
      sample_due += vp_recorder_orders.sample_cycles;
      if ((int32_t)(vp_now() - sample_due) >= 0) sample_due = vp_now() + vp_recorder_orders.sample_cycles;
    }
    vp_recorder.stopped = stops;
  }
  sleep_on(self);
}

static void start_recorder(struct VpComponent* self) {
  const uint32_t now = vp_now();
  sample_due = now + vp_recorder_orders.sample_cycles;
  uint32_t before_start[VP_NUM_COUNTERS];
  read_counters(before_start);
  sleep_on(self);
  if (vp_recorder.starts == 0) vp_recorder.origin = vp_now();
  vp_recorder.tape = (uint32_t)(uintptr_t)__stack_limit;
  ++vp_recorder.starts;
}

VP_COMPONENT(recorder, 9) = {.on_start = start_recorder, .on_timer = record};
