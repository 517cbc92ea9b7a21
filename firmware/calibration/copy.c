// An array copy under the board-style regulator and halt handler. It sorts the periods of that regulator's own log.
#include <vp/host.h>
#include <vp/parameter.h>

#include "../board/halt.h"
#include "../board/host.h"

// As in firmware/host/copy.c.
#define WARM_UP_WORDS 4608
#define WORDS 4096

VP_METRIC(halts);
VP_METRIC(reads_after_halt);
VP_METRIC(resumes);
VP_METRIC(reads_after_resume);

static volatile uint64_t source[WARM_UP_WORDS + WORDS] __attribute__((aligned(LINE_BYTES)));
static volatile uint64_t target[WARM_UP_WORDS + WORDS] __attribute__((aligned(LINE_BYTES)));

__asm__(".pushsection .text\nsleep: wfi\nj sleep\n.popsection");

__attribute__((noinline)) static void copy(uint64_t word, uint64_t end) {
  for (; word != end; ++word) target[word] = source[word];
}

// A record has the requests of the period before its decision.
static void sort_periods(uint32_t records) {
  for (uint32_t record = 1; record < records; ++record) {
    const uint32_t reads = LOG_WORD(record, 0) >> 23;
    const enum Decision before = LOG_WORD(record - 1, 1) >> 30;
    if (before == kHalt) {
      ++vp_metric_halts;
      vp_metric_reads_after_halt += reads;
    } else if (before == kResume) {
      ++vp_metric_resumes;
      vp_metric_reads_after_resume += reads;
    }
  }
}

int main(void) {
  copy(0, WARM_UP_WORDS);
  count_memory_requests();
  obey_pe(0);
  if (!send_pe_go()) return 1;

  vp_measure_begin();
  copy(WARM_UP_WORDS, WARM_UP_WORDS + WORDS);
  vp_measure_end();
  sort_periods(LOG_COUNT);
  return 0;
}
