// What /bin/uprobe_totals leaves for the platform at VP_LINUX_UPROBE_TOTALS.
#ifndef VP_LINUX_UPROBE_TOTALS_H_
#define VP_LINUX_UPROBE_TOTALS_H_

#include <stdint.h>

#define VP_MAX_UPROBES 32

struct VpUprobeTotals {
  // Set last, and only if the kernel's buffer had room for every event.
  uint64_t is_whole;
  // In the order of the arguments.
  struct VpUprobeTotal {
    uint64_t calls;
    // Of the outermost calls.
    uint64_t nanoseconds;
    // How many calls have not returned.
    uint64_t depth;
  } functions[VP_MAX_UPROBES];
};

#endif  // VP_LINUX_UPROBE_TOTALS_H_
