// Three periodic tasks, whose data together are larger than the L1. The run has a fixed length, so its slowdown says
// nothing of their deadlines.
#include <vp/host.h>
#include <vp/parameter.h>

#include "scheduler.h"

#define WORDS_PER_LINE 4
#define LENGTH(array) (sizeof(array) / sizeof(array)[0])

VP_PARAMETER(ticks) = 60;

VP_TASK(control, TICK_CYCLES * 3 / 4);
VP_TASK(filter, 10 * TICK_CYCLES);
VP_TASK(logger, 20 * TICK_CYCLES);

static volatile uint32_t gains[64];
static volatile uint32_t samples[4096];
static volatile uint32_t history[2048];
static volatile uint32_t output;

static void control(void) {
  uint32_t state = output;
  for (unsigned index = 0; index < LENGTH(gains); ++index) state = state * 69069 + gains[index];
  output = state;
}

static void filter(void) {
  uint32_t mean = 0;
  for (unsigned index = 0; index < LENGTH(samples); index += WORDS_PER_LINE) mean = (mean + samples[index]) / 2;
  gains[0] = mean;
}

static void logger(void) {
  for (unsigned index = 0; index < LENGTH(history); index += WORDS_PER_LINE) history[index] += output;
}

static struct Task tasks[] = {
    {.marks = &vp_task_control, .job = control, .period_ticks = 1},
    {.marks = &vp_task_filter, .job = filter, .period_ticks = 10},
    {.marks = &vp_task_logger, .job = logger, .period_ticks = 20},
};

int main(void) {
  vp_measure_begin();
  run_tasks(tasks, LENGTH(tasks), vp_param_ticks);
  vp_measure_end();
  return 0;
}
