// A histogram of one core's read latency, as a component that is installed at run time.
#include "latency_histogram.h"

#include <vp/loadable.h>

#define READS 22
#define LATENCY 23

struct Histogram {
  uint32_t bin_cycles;
  uint32_t reads;
  uint32_t latency;
  uint32_t bins[HISTOGRAM_BINS];
};

// Reads that ended while the PE was busy elsewhere all go into the bin of their mean.
static void on_response(struct VpComponent* self, uint32_t counters) {
  (void)counters;
  struct Histogram* const histogram = self->state;
  uint32_t reads;
  uint32_t latency;
  do {
    reads = vp_counter_read(READS);
    latency = vp_counter_read(LATENCY);
  } while (reads != vp_counter_read(READS));

  const uint32_t new_reads = vp_counter_gain(histogram->reads, reads);
  if (new_reads == 0) return;
  const uint32_t bin = vp_counter_gain(histogram->latency, latency) / (new_reads * histogram->bin_cycles);
  histogram->bins[bin < HISTOGRAM_BINS ? bin : HISTOGRAM_BINS - 1] += new_reads;
  histogram->reads = reads;
  histogram->latency = latency;
}

static int32_t watch(struct Histogram* histogram, uint32_t core, uint32_t bin_cycles) {
  if (core >= VP_NUM_CORES || bin_cycles == 0 || bin_cycles > UINT16_MAX) return VP_ERROR_MALFORMED;
  // A comparison that always holds, so that both counters change in the same cycle.
  vp_counter_setup(READS, vp_sel_llc(core, VP_SPU_READ_RESPONSE), vp_info_latency(VP_OP_INCR_CMP_GTE));
  vp_counter_setup(LATENCY, vp_sel_llc(core, VP_SPU_READ_RESPONSE), vp_info_latency(VP_OP_ADD));
  histogram->bin_cycles = bin_cycles;
  do {
    histogram->reads = vp_counter_read(READS);
    histogram->latency = vp_counter_read(LATENCY);
  } while (histogram->reads != vp_counter_read(READS));
  for (unsigned bin = 0; bin < HISTOGRAM_BINS; ++bin) histogram->bins[bin] = 0;
  return 0;
}

static int32_t on_request(struct VpComponent* self, uint32_t* words, unsigned count) {
  struct Histogram* const histogram = self->state;
  if (count == 3 && words[0] == HISTOGRAM_WATCH) {
    const int32_t result = watch(histogram, words[1], words[2]);
    if (result == 0) self->pending_mask = 1U << READS;
    return result;
  }
  if (count != 1 + HISTOGRAM_BINS || words[0] != HISTOGRAM_READ) return VP_ERROR_MALFORMED;
  uint32_t total = 0;
  for (unsigned bin = 0; bin < HISTOGRAM_BINS; ++bin) total += words[1 + bin] = histogram->bins[bin];
  return (int32_t)total;
}

VP_LOADABLE(struct Histogram, 1U << READS | 1U << LATENCY) {
  self->on_pending = on_response;
  self->on_request = on_request;
}
