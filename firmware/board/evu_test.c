// Tests core 0's milestones with the profiling firmware: each call of a loop must be seen once.
#include "host.h"
#include "profiling.h"

#define TEST_CALLS 16

extern const char spin_exit[];

__attribute__((noipa)) void spin(unsigned turns) {
  for (volatile unsigned turn = 0; turn < turns; ++turn) {
  }
  MARK_EXIT(spin_exit);
}

void other_hart(unsigned hart) { (void)hart; }

int main(void) {
  if (!load_pe()) return 1;
  select_function(spin, spin_exit);
  if (!send_pe_go()) return 2;
  for (unsigned call = 0; call < TEST_CALLS; ++call) {
    spin(64 + 16 * call);
    if (!await(&CALLS, call + 1)) return 3;
  }

  const uint32_t entries = COUNTER(ENTRIES) & COUNT_BITS;
  const uint32_t exits = COUNTER(EXITS) & COUNT_BITS;
  bool passed = entries == TEST_CALLS && exits == TEST_CALLS && CALLS == TEST_CALLS;
  print("entries ");
  print_number(entries, ", exits ");
  print_number(exits, "\ncall,cycles\n");
  for (unsigned call = 0; call < TEST_CALLS; ++call) {
    passed &= RECORD(call, 0) != 0;
    print_number(call, ",");
    print_number(RECORD(call, 0), "\n");
  }
  print(passed ? "PASS\n" : "FAIL\n");
  return passed ? 0 : 4;
}
