// Bandwidth regulation: the PE halts each core that overspends, while core 0 works through three stages.
#include "regulation.h"

#include "halt.h"
#include "host.h"

#ifndef PASSES
#define PASSES 10
#endif
// Not 0: harts 1 to 3 sweep so many lines. 4096 fit a core's ways of the LLC, and 8192 do not.
#ifndef STRESSOR_LINES
#define STRESSOR_LINES 0
#endif
#ifndef STRESSOR_STORES
#define STRESSOR_STORES 1
#endif

void other_hart(unsigned hart) {
  wait_to_proceed();
  obey_pe(hart);
  HART_READY(hart) = 1;
  if (STRESSOR_LINES != 0) stress(hart, STRESSOR_LINES, STRESSOR_STORES);
}

// It lets the PE's bus master through, which this firmware never uses.
static void open_iopmp(void) {
  WORD(0x50040008) = 0x80000000;
  WORD(0x50040800) = 5;
  WORD(0x50041000) = 2;
  WORD(0x50042018) = 0x0B;
  *(volatile uint64_t*)0x50042010 = 0x07000010;
}

// The second buffer lies beyond the LLC's window.
__attribute__((noipa)) void run_stages(void) {
  static const uint32_t kBuffers[] = {0x81000000, 0x83100000, 0x81000000};
  for (unsigned stage = 0; stage < 3; ++stage) {
    for (unsigned pass = 0; pass < PASSES; ++pass) sweep(kBuffers[stage], 768, true);
  }
}

static void print_summary(void) {
  print("polls ");
  print_number(COUNTER(POLLS) & COUNT_BITS, ", cycles ");
  print_number(COUNTER(TOTAL_CYCLES) & COUNT_BITS, ", longest poll ");
  print_number(COUNTER(LONGEST_POLL) & COUNT_BITS, "\ncommands ");
  for (unsigned core = 0; core < HARTS; ++core)
    print_number(COUNTER(COMMANDS_SENT(core)) & COUNT_BITS, core + 1 < HARTS ? " " : "\n");
}

static void print_log(void) {
  static const char kDecisions[][4] = {",-,", ",H,", ",R,", ",?,"};
  print("\niter,llc_rd,llc_wr,mem_rd,mem_wr,decision,token\n");
  for (uint32_t record = 0, count = LOG_COUNT; record < count; ++record) {
    const uint32_t requests = LOG_WORD(record, 0);
    const uint32_t outcome = LOG_WORD(record, 1);
    print_number(record, ",");
    print_number(requests >> 23, ",");
    print_number(requests >> 14 & 511, ",");
    print_number(requests >> 7 & 127, ",");
    print_number(requests & 127, kDecisions[outcome >> 30]);
    print_number((int32_t)(outcome << 2) >> 2, "\n");
  }
}

int main(void) {
  LLC_WINDOW_END = 0x83000000;
  partition_llc();
  open_iopmp();
  if (!wake_all_harts()) return 1;
  count_memory_requests();
  if (!load_pe()) return 2;
  obey_pe(0);
  if (!let_harts_proceed()) return 3;
  if (!send_pe_go()) return 4;

  run_stages();

  // In this order, or a last halt would never be lifted.
  __asm__ volatile("csrc mstatus, %0" : : "r"(MSTATUS_MIE) : "memory");
  PE_HOLD = 1;
  print_summary();
  print_log();
  return 0;
}
