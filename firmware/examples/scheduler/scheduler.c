#include "scheduler.h"

#include <stdlib.h>
#include <vp/host.h>
#include <vp/regs.h>
#include <vp/trap.h>

#include "frame.h"

#define TICK_MTIME (TICK_CYCLES / 2)
#define MSTATUS_MIE 0x8
#define MIE_TIMER 0x80
#define CAUSE_ECALL 11
#define CAUSE_TIMER (1UL << 63 | 7)

void trap_vector(void);

static struct Task* first_task;
static struct Task* end_of_tasks;
// Null while the caller of run_tasks idles.
static struct Task* running;
static uintptr_t* idle_frame;
static unsigned tick;
static unsigned last_tick;
static volatile int stopped;
static uint64_t next_tick_time;

static void set_alarm(uint64_t time) {
  volatile uint64_t* const alarm = (volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIMECMP) + vp_hart_id();
  *alarm = time;
  (void)*alarm;  // Returns only after the store has dropped the timer line.
}

static void on_tick(void) {
  if (tick == last_tick) {
    stopped = 1;
    set_alarm(UINT64_MAX);
    return;
  }
  for (struct Task* task = first_task; task != end_of_tasks; ++task) {
    if (tick % task->period_ticks != 0) continue;
    ++task->pending_jobs;
    // When the tick was due, however late the core has come to it.
    vp_job_release_at(task->marks, next_tick_time);
  }
  ++tick;
  next_tick_time += TICK_MTIME;
  set_alarm(next_tick_time);
}

// Takes the frame of what was interrupted, and returns that of what runs next.
uintptr_t* handle_trap(uintptr_t* frame) {
  if (vp_serve_halt()) return frame;
  uint64_t cause;
  __asm__ volatile("csrr %0, mcause" : "=r"(cause));
  if (cause == CAUSE_TIMER) {
    on_tick();
  } else if (cause == CAUSE_ECALL) {
    --running->pending_jobs;
    frame[FRAME_PC] += 4;
  } else {
    abort();
  }

  *(running != NULL ? &running->frame : &idle_frame) = frame;
  for (running = first_task; running != end_of_tasks && !stopped; ++running) {
    if (running->pending_jobs != 0) return running->frame;
  }
  running = NULL;
  return idle_frame;
}

static void run_jobs(struct Task* task) {
  for (;;) {
    task->job();
    vp_job_complete(task->marks);
    __asm__ volatile("ecall" : : : "memory");
  }
}

void run_tasks(struct Task* tasks, unsigned count, unsigned ticks) {
  first_task = tasks;
  end_of_tasks = tasks + count;
  last_tick = ticks;
  for (struct Task* task = first_task; task != end_of_tasks; ++task) {
    task->frame = task->stack + STACK_WORDS - FRAME_WORDS;
    task->frame[FRAME_PC] = (uintptr_t)run_jobs;
    task->frame[FRAME_A0] = (uintptr_t)task;
  }
  next_tick_time = *(volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIME) + TICK_MTIME;
  set_alarm(next_tick_time);
  __asm__ volatile("csrw mtvec, %0; csrs mie, %1" : : "r"(trap_vector), "r"(MIE_TIMER) : "memory");
  // Interrupts are off from the test to the wfi, or the last tick could come between them and none after it.
  for (;;) {
    __asm__ volatile("csrc mstatus, %0" : : "r"(MSTATUS_MIE) : "memory");
    if (!stopped) __asm__ volatile("wfi");
    const int is_done = stopped;
    __asm__ volatile("csrs mstatus, %0" : : "r"(MSTATUS_MIE) : "memory");
    if (is_done) return;
  }
}
