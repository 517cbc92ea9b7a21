// Keeps the kernel busy while soak_pe.c halts the cores: core 0 with the UART's interrupts, core 1 with timers and
// with output that interrupts core 0 at any time, and cores 2 and 3 with interrupts for each other. Core 3 also checks
// the two registers that the halt handler borrows.
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <termios.h>
#include <unistd.h>
#include <vp/apmu_device.h>

#define GO 30
#define DONE 31

static const volatile uint32_t* counters;
static int there[2];
static int back[2];
static unsigned turns[VP_NUM_CORES];

static void check_registers(void) {
  long difference = 0;
  __asm__ volatile("li t0, 0; li t1, 3000; 1: addi t0, t0, 1; addi t1, t1, -1; bgtz t1, 1b; addi %0, t0, -2000"
                   : "=r"(difference)
                   :
                   : "t0", "t1");
  if (difference != 1000) abort();
}

static void take_turn(unsigned core) {
  char byte = 0;
  if (core == 0) {
    printf("line %u of what the UART sends meanwhile\n", turns[0]);
    fflush(stdout);
    tcdrain(STDOUT_FILENO);
  }
  if (core == 1 && (usleep(500) != 0 || write(STDOUT_FILENO, "~", 1) != 1)) abort();
  if (core == 2 && (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)) abort();
  if (core == 3 && (read(there[0], &byte, 1) != 1 || write(back[1], &byte, 1) != 1)) abort();
  if (core == 3) check_registers();
}

static void* work(void* number) {
  const unsigned core = (uintptr_t)number;
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(core, &only);
  if (sched_setaffinity(0, sizeof only, &only) != 0) abort();
  for (; core != 0 || counters[DONE * VP_COUNTER_STRIDE / 4] == 0; ++turns[core]) take_turn(core);
  return NULL;
}

int main(void) {
  const int device = open(VP_APMU_DEVICE, O_RDWR);
  counters = mmap(NULL, (size_t)VP_NUM_COUNTERS * VP_COUNTER_STRIDE, PROT_READ, MAP_SHARED, device, 0);
  if (pipe(there) != 0 || pipe(back) != 0) return 1;
  pthread_t thread;
  for (uintptr_t core = 1; core < VP_NUM_CORES; ++core) pthread_create(&thread, NULL, work, (void*)core);
  ioctl(device, VP_APMU_SET_COUNTER, &(struct VpApmuCounter){.counter = GO, .value = 1});
  work(NULL);
  for (struct VpApmuCore core = {0}; ioctl(device, VP_APMU_GET_CORE, &core) == 0; ++core.core)
    printf("core %u: %u halts, %s\n", core.core, core.halts, turns[core.core] >= 10 ? "busy" : "starved");
  return 0;
}
