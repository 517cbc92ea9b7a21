// Wakes for each of core 0's reads.
#include <vp/pe.h>

#define READS 5

volatile uint32_t wakes;
volatile uint32_t last_reads;

__attribute__((noipa)) uint32_t note(uint32_t reads) {
  last_reads = reads;
  return ++wakes;
}

int main(void) {
  vp_counter_setup(READS, vp_sel_llc(0, VP_SPU_READ_REQUEST), 0);
  for (;;) {
    vp_wait_pending(1U << READS);
    note(vp_counter_read(READS));
  }
}
