// What a run asks of Linux: files to install, and scripts to run. It lies outside the kernel's memory, and /init reads
// it only after the boot, so that one booted state serves every run.
#ifndef VP_LINUX_JOB_H_
#define VP_LINUX_JOB_H_

#include <stdint.h>

#include "../sdk/include/vp/regs.h"

// /init sets it. Without it, a process must not take the memory at VP_LINUX_JOB for a job.
#define VP_JOB_VARIABLE "VP_JOB"

// The scripts that run first and last, if there are any, and those of the cores, which end in their numbers.
#define VP_JOB_START_SCRIPT "/etc/job/start"
#define VP_JOB_FINISH_SCRIPT "/etc/job/finish"
#define VP_JOB_CORE_SCRIPT "/etc/job/core"

// Offsets are from the start of the job.
struct VpJobFile {
  uint32_t path;
  uint32_t data;
  uint32_t bytes;
};

// A VpJobFile for each file follows it.
struct VpJob {
  // The platform watches stores to these five.
  uint64_t tohost;
  uint32_t booted;
  uint32_t measure;
  uint32_t process_ends;
  uint32_t ended_core;

  uint32_t is_loaded;
  // A bit for each core that has a script. The job ends with those in the foreground.
  uint32_t foreground;
  uint32_t background;
  // Those of the latter that run a stressor. The other cores start once each of these has set its flag, and sent
  // SIGUSR1 to /init.
  uint32_t stressors;
  uint32_t is_warm[VP_MAX_CORES];
  // Without input, the scripts read the end of a file. A shell on the console may follow them.
  uint32_t has_input;
  uint32_t has_shell;
  uint32_t files;
};

#endif  // VP_LINUX_JOB_H_
