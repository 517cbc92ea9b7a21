// A preemptive scheduler for periodic tasks on one hart, with fixed priorities and a timer tick.
#ifndef VP_SCHEDULER_H_
#define VP_SCHEDULER_H_

#include <stdint.h>
#include <vp/task.h>

#define TICK_CYCLES 10000
#define STACK_WORDS 256

struct Task {
  struct VpTask* marks;
  void (*job)(void);
  unsigned period_ticks;

  // The scheduler's own. A job that overruns delays the next, and none is dropped.
  unsigned pending_jobs;
  uintptr_t* frame;
  _Alignas(16) uintptr_t stack[STACK_WORDS];
};

// The first task has the highest priority. All are first released together. Returns after this many ticks, whatever is
// still pending.
void run_tasks(struct Task* tasks, unsigned count, unsigned ticks);

#endif  // VP_SCHEDULER_H_
