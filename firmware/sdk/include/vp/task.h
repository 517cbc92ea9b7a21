// Real-time tasks on the cores. The platform times each job from its release to its completion:
//   VP_TASK(control, 20000);  ...  vp_job_release(&vp_task_control);  ...  vp_job_complete(&vp_task_control);
// Each call is one store, which the platform watches, so any hart and any trap handler may make it without a lock.
#ifndef VP_TASK_H_
#define VP_TASK_H_

#include <stdint.h>

struct VpTask {
  uint64_t deadline;
  // One of the kinds below, under a value of mtime. No kind is 0, which start-up code may copy here.
  volatile uint64_t mark;
};

#define VP_JOB_KIND_BITS 3
#define VP_JOB_RELEASE 1
#define VP_JOB_RELEASE_AT 2
#define VP_JOB_SKIP 3
#define VP_JOB_COMPLETE 4

// Defines vp_task_NAME, each of whose jobs is due this many cycles after its release.
#define VP_TASK(name, deadline_cycles) \
  VP_DECLARE_TASK(name);               \
  __attribute__((used)) struct VpTask vp_task_##name = {(deadline_cycles), 0}

// For the program's other files. The label keeps a C++ namespace out of the symbol.
#define VP_DECLARE_TASK(name) extern struct VpTask vp_task_##name __asm__("vp_task_" #name)

static inline void vp_job_mark(struct VpTask* task, uint64_t mark) {
  __asm__ volatile("" : : : "memory");
  task->mark = mark;
  __asm__ volatile("" : : : "memory");
}

// A job is released now. Several may be pending.
static inline void vp_job_release(struct VpTask* task) { vp_job_mark(task, VP_JOB_RELEASE); }

// It was released, or will be, when the CLINT's mtime has this value. A timer's handler gives the mtimecmp that has
// expired, so that the wait for the interrupt counts.
static inline void vp_job_release_at(struct VpTask* task, uint64_t mtime) {
  vp_job_mark(task, mtime << VP_JOB_KIND_BITS | VP_JOB_RELEASE_AT);
}

// In place of a release, for a job that will never run. It misses its deadline.
static inline void vp_job_skip(struct VpTask* task) { vp_job_mark(task, VP_JOB_SKIP); }

// The oldest pending job is complete.
static inline void vp_job_complete(struct VpTask* task) { vp_job_mark(task, VP_JOB_COMPLETE); }

#endif  // VP_TASK_H_
