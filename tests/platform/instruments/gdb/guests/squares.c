// Each hart adds up three squares. Hart 0 then exits with `verdict`.
#include <vp/host.h>

volatile long sums[4];
volatile int verdict;
volatile int arrived;
volatile int expected = 1;

long square(long n) { return n * n; }

void add_squares(unsigned hart) {
  for (long n = 1; n <= 3; ++n) {
    const long next = square(n);
    sums[hart] += next;
  }
}

int conclude(void) { return verdict; }

int main(void) {
  const unsigned hart = vp_hart_id();
  add_squares(hart);
  __atomic_fetch_add(&arrived, 1, __ATOMIC_SEQ_CST);
  if (hart != 0) return 0;
  while (arrived < expected) {
  }
  return conclude();
}
