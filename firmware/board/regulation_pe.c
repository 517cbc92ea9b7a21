// A token bucket for each core, polled at a fixed period.
#include "regulation.h"

#include "pe.h"

#define PERIOD 2000
#define BUDGET (86 * PERIOD)
#define CAPACITY (2 * BUDGET)

static int32_t buckets[HARTS] = {CAPACITY, CAPACITY, CAPACITY, CAPACITY};

struct Requests {
  uint32_t llc_reads, llc_writes, dram_reads, dram_writes;
};

// What happens between the loads and the clearing is lost.
static struct Requests take_requests(unsigned core) {
  const struct Requests requests = {load_counter(LLC_READS(core)), load_counter(LLC_WRITES(core)),
                                    load_counter(DRAM_READS(core)), load_counter(DRAM_WRITES(core))};
  write_counter(LLC_READS(core), 0);
  write_counter(LLC_WRITES(core), 0);
  write_counter(DRAM_READS(core), 0);
  write_counter(DRAM_WRITES(core), 0);
  return requests;
}

static void increment(unsigned counter) { write_counter(counter, read_counter(counter) + 1); }

static enum Decision decide(unsigned core) {
  const uint32_t should_halt = buckets[core] < 0;
  if (should_halt == read_counter(HALTED(core)) || (read_counter(core) & ACKNOWLEDGED) == 0) return kNone;
  write_counter(core, should_halt ? HALT : HALT | RESUME_BIT);
  write_counter(HALTED(core), should_halt);
  increment(COMMANDS_SENT(core));
  return should_halt ? kHalt : kResume;
}

static uint32_t at_most(uint32_t value, uint32_t limit) { return value < limit ? value : limit; }

static void log_period(struct Requests requests, enum Decision decision) {
  const uint32_t record = LOG_COUNT;
  if (record == LOG_CAPACITY) return;
  LOG_WORD(record, 0) = at_most(requests.llc_reads, 511) << 23 | at_most(requests.llc_writes, 511) << 14 |
                        at_most(requests.dram_reads, 127) << 7 | at_most(requests.dram_writes, 127);
  LOG_WORD(record, 1) = (uint32_t)decision << 30 | ((uint32_t)buckets[0] & 0x3FFFFFFF);
  LOG_WORD(record, 2) = pe_cycles();
  LOG_COUNT = record + 1;
}

static void regulate(unsigned core, struct Requests requests) {
  const int32_t cost = 10000 * requests.llc_reads + 6120 * requests.dram_reads + 4400 * requests.dram_writes;
  const int32_t level = buckets[core] + BUDGET - cost;
  buckets[core] = level < CAPACITY ? level : CAPACITY;
  const enum Decision decision = decide(core);
  if (core == 0) log_period(requests, decision);
}

void pe_main(uint32_t pc_error) {
  wait_for_go(pc_error);
  LOG_COUNT = 0;
  for (unsigned counter = LLC_READS(0); counter < 32; ++counter) write_counter(counter, 0);
  PE_STATE = PE_IN_LOOP;

  const uint32_t first = pe_cycles();
  for (uint32_t start = first;;) {
    while (pe_cycles() - start < PERIOD) {
    }
    start = pe_cycles();
    // All are sampled before any is judged, so even core 0's command comes late in the poll.
    struct Requests requests[HARTS];
    for (unsigned core = 0; core < HARTS; ++core) requests[core] = take_requests(core);
    for (unsigned core = 0; core < HARTS; ++core) regulate(core, requests[core]);
    increment(POLLS);
    write_counter(TOTAL_CYCLES, start - first);
    const uint32_t took = pe_cycles() - start;
    if (took > read_counter(LONGEST_POLL)) write_counter(LONGEST_POLL, took);
  }
}
