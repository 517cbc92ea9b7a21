// Polls the counters of two milestones, and logs what each call of a function costs.
#include "profiling.h"

#include "pe.h"

static const uint8_t kCounters[FIELDS - 1] = {DCACHE_MISSES, STALLS,         LLC_READS(0), LLC_WRITES(0),
                                              DRAM_READS(0), DRAM_WRITES(0), READ_LATENCY, WRITE_LATENCY};

static void sample_after(unsigned counter, uint32_t seen, uint32_t readings[FIELDS]) {
  while (load_counter(counter) == seen) {
  }
  readings[0] = pe_cycles();
  for (unsigned field = 1; field < FIELDS; ++field) readings[field] = load_counter(kCounters[field - 1]);
}

void pe_main(uint32_t pc_error) {
  wait_for_go(pc_error);
  for (unsigned milestone = 0; milestone < 2; ++milestone) {
    EVU_MILESTONE(milestone, 0) = MILESTONE_PC(milestone);
    EVU_MILESTONE(milestone, 1) = 0;
  }
  write_counter(ENTRIES, 0);
  write_counter(EXITS, 0);
  CALLS = 0;
  INSIDE = 0;
  for (unsigned field = 0; field < FIELDS; ++field) TOTAL(field) = 0;
  PE_STATE = PE_IN_LOOP;

  for (uint32_t call = 0;; ++call) {
    uint32_t before[FIELDS];
    uint32_t after[FIELDS];
    sample_after(ENTRIES, call, before);
    INSIDE = 1;
    sample_after(EXITS, call, after);
    INSIDE = 0;
    for (unsigned field = 0; field < FIELDS; ++field) {
      const uint32_t gain = (after[field] - before[field]) & COUNT_BITS;
      TOTAL(field) += gain;
      if (call < RECORDS) RECORD(call, field) = gain;
    }
    CALLS = call + 1;
  }
}
