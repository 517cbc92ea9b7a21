// SPDX-License-Identifier: GPL-2.0-only
// Keeps the PE's profiler to one thread. Milestones compare virtual addresses, which any process may have.
//
// A task writes "COUNTER SLOT" to /proc/apmu_follow, and then calls exec. While that program runs on that CPU, this
// slot of the EVU reports the milestones, and this counter's overflow bit is set. Each change wakes the PE.
#include <linux/io.h>
#include <linux/mutex.h>
#include <linux/proc_fs.h>
#include <linux/sched/task.h>
#include <linux/uaccess.h>
#include <trace/events/sched.h>
#include <vp/regs.h>

static DEFINE_MUTEX(follow_lock);
// Both hold a reference, so that no other task gets their address.
static struct task_struct* before_exec;
static struct task_struct* followed;
static int followed_cpu;
static void __iomem* marked_counter;
static void __iomem* milestone_slot;

static void tell_pe(bool runs) {
  if (smp_processor_id() != followed_cpu) return;
  // No milestone lies in the kernel, so the count stands still.
  const u32 count = readl_relaxed(marked_counter) & (VP_COUNTER_OVERFLOW - 1);
  writel_relaxed(runs ? VP_EVU_MILESTONE : 0, milestone_slot);
  writel_relaxed(count | VP_COUNTER_PENDING | (runs ? VP_COUNTER_OVERFLOW : 0), marked_counter);
}

static void on_switch(void* data, bool preempt, struct task_struct* from, struct task_struct* to, unsigned int state) {
  if (from == followed || to == followed) tell_pe(to == followed);
}

// A second exec ends it, since the addresses are then another program's.
static void on_exec(void* data, struct task_struct* task, pid_t old_pid, struct linux_binprm* program) {
  if (task != before_exec && task != followed) return;
  struct task_struct* const last = xchg(&followed, task == before_exec ? xchg(&before_exec, NULL) : NULL);
  if (last != NULL) put_task_struct(last);
  tell_pe(task == followed);
}

// Only now, so that other runs do not pay for the hooks.
static int start_following(unsigned int counter, unsigned int slot) {
  followed_cpu = raw_smp_processor_id();
  marked_counter = ioremap(VP_APMU_COUNTER0 + VP_COUNTER_STRIDE * counter + VP_COUNTER_VALUE, sizeof(u32));
  milestone_slot = ioremap(VP_EVU_BASE + VP_EVU_STRIDE * followed_cpu + VP_EVU_SLOT0 - 4 * slot, sizeof(u32));
  if (marked_counter == NULL || milestone_slot == NULL) return -ENOMEM;
  return register_trace_sched_switch(on_switch, NULL) ?: register_trace_sched_process_exec(on_exec, NULL);
}

static ssize_t write_request(struct file* file, const char __user* text, size_t length, loff_t* offset) {
  // There is one profiler, so the first request fixes its place.
  static unsigned int first_counter, first_slot;
  static int status = 1;
  char request[16] = "";
  unsigned int counter, slot;
  if (length >= sizeof request) return -EINVAL;
  if (copy_from_user(request, text, length) != 0) return -EFAULT;
  if (sscanf(request, "%u %u", &counter, &slot) != 2 || counter >= VP_NUM_COUNTERS || slot >= VP_EVU_NUM_SLOTS)
    return -EINVAL;

  mutex_lock(&follow_lock);
  if (status > 0) status = start_following(first_counter = counter, first_slot = slot);
  const bool is_same = counter == first_counter && slot == first_slot && raw_smp_processor_id() == followed_cpu;
  const int error = status ?: is_same ? 0 : -EBUSY;
  struct task_struct* const last = error == 0 ? xchg(&before_exec, get_task_struct(current)) : NULL;
  mutex_unlock(&follow_lock);
  if (last != NULL) put_task_struct(last);
  return error ?: length;
}

// The platform looks for this symbol.
const struct proc_ops apmu_follow_ops = {.proc_write = write_request};

static int __init add_follow_file(void) {
  return proc_create("apmu_follow", 0200, NULL, &apmu_follow_ops) != NULL ? 0 : -ENOMEM;
}
device_initcall(add_follow_file);
