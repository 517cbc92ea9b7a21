// What the software probes and the platform share. They are what the PE's profiler is compared with.
#ifndef VP_PROBES_H_
#define VP_PROBES_H_

#include "../pe/profiler.h"

#define VP_MAX_PROBES 32

// The platform fills in the first three fields, and reads the others when the run ends.
struct VpProbe {
  // 0 ends the table.
  uint64_t entry;
  // For a trap: the address of the function's second instruction, and its first, followed by a breakpoint.
  uint64_t resume;
  uint16_t displaced[4];

  uint64_t depth;
  uint64_t calls;
  uint64_t cycles;
  uint64_t events[VP_PROFILE_EVENTS];
};

#endif  // VP_PROBES_H_
