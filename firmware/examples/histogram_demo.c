// Stands for an operating system: installs the latency histogram mid-run, watches its own reads, and removes it again.
#include <stdio.h>
#include <vp/host.h>
#include <vp/queue_client.h>

#include "latency_histogram.h"

#define ID 1
#define BIN_CYCLES 25
#define LINES 500

VP_LOADABLE_IMAGE(latency_histogram);

static volatile uint64_t buffer[3][LINES][8];

static void work(unsigned phase) {
  for (unsigned line = 0; line < LINES; ++line) (void)buffer[phase][line][0];
}

int main(void) {
  work(0);
  uint32_t watch[] = {HISTOGRAM_WATCH, vp_hart_id(), BIN_CYCLES};
  if (vp_install(ID, vp_loadable_latency_histogram) < 0 || vp_configure(ID, watch, 3) < 0) return 1;
  vp_measure_begin();
  work(1);
  vp_measure_end();
  uint32_t reply[1 + HISTOGRAM_BINS] = {HISTOGRAM_READ};
  const int32_t reads = vp_configure(ID, reply, 1 + HISTOGRAM_BINS);
  if (reads < 0 || vp_remove(ID) < 0) return 2;
  work(2);

  printf("%d reads\n", (int)reads);
  for (unsigned bin = 0; bin < HISTOGRAM_BINS; ++bin)
    printf("from %3u cycles: %u\n", bin * BIN_CYCLES, (unsigned)reply[1 + bin]);
  return 0;
}
