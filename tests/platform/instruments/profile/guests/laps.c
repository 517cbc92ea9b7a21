// One call in which the profiler's counter of loads goes round twice, in strides that the program itself adds.
#include <vp/host.h>

#include "../../../../../firmware/pe/profiler.h"

__attribute__((noipa)) void long_call(void) {
  volatile uint32_t* const loads = vp_counter_reg(VP_PROFILE_EVENT_COUNTER0 + VP_PROFILE_LOADS, VP_COUNTER_VALUE);
  for (int stride = 0; stride < 20; ++stride) {
    for (const uint64_t start = vp_cycle(); vp_cycle() - start < 5000;) {
    }
    *loads = (*loads + (1 << 28)) & VP_COUNTER_VALUE_MASK;
  }
}

int main(void) {
  long_call();
  return 0;
}
