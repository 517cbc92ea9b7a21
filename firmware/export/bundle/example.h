// What vp export writes into example_run.c: the workloads of the run, which are linked at addresses of their own.
#ifndef VP_EXAMPLE_H_
#define VP_EXAMPLE_H_

#include <stdbool.h>
#include <stdint.h>
#include <vp/regs.h>

// An array that a workload must leave in memory. 0 words end a list.
struct ExampleResult {
  uint32_t address;
  uint32_t words;
  uint32_t crc;
};

struct ExampleWorkload {
  // 0 for an idle hart.
  uint32_t entry;
  // An endless stressor, whose warm-up the others wait for.
  bool in_background;
  // Its marks bound the measured region.
  bool is_measured;
  const struct ExampleResult* results;
};

extern const struct ExampleWorkload example_workloads[VP_NUM_CORES];

#endif  // VP_EXAMPLE_H_
