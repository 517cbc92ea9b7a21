// Marks jobs whose releases lie in the past, two at a time, and prints each response as its own clocks give it.
#include <stdio.h>
#include <vp/host.h>
#include <vp/regs.h>
#include <vp/task.h>

#define JOBS 8

VP_TASK(late, 2800);

static volatile uint64_t* const mtime = (volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIME);

static void spin(uint64_t cycles) {
  for (const uint64_t start = vp_cycle(); vp_cycle() - start < cycles;) continue;
}

int main(void) {
  *mtime = 5000000000;  // So that it is not half of the cycle.
  uint64_t releases[JOBS];
  uint64_t completions[JOBS];
  for (unsigned job = 0; job < JOBS; job += 2) {
    releases[job] = *mtime;
    releases[job + 1] = releases[job] + 200;
    spin(1000);
    vp_job_release_at(&vp_task_late, releases[job]);
    vp_job_release_at(&vp_task_late, releases[job + 1]);
    for (unsigned pending = job; pending < job + 2; ++pending) {
      spin(250 * pending);
      vp_job_complete(&vp_task_late);
      completions[pending] = *mtime;
    }
  }
  for (unsigned job = 0; job < JOBS; ++job) printf("%u\n", (unsigned)(2 * (completions[job] - releases[job])));
  return 0;
}
