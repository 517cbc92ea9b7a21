// Ends on CPU 2, wherever it was started.
#define _GNU_SOURCE
#include <sched.h>
#include <vp/parameter.h>

VP_METRIC(last_cpu);

int main(void) {
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(2, &only);
  const int status = sched_setaffinity(0, sizeof only, &only);
  vp_metric_last_cpu = sched_getcpu();
  return status;
}
