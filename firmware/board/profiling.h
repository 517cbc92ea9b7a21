// Between the profiling firmware and the two programs that use it.
#ifndef BOARD_PROFILING_H_
#define BOARD_PROFILING_H_

#include "soc.h"

// The PCs of the function's first and last instructions.
#define MILESTONE_PC(milestone) DSPM(0x084 + 4 * (milestone))

#define ENTRIES 20
#define EXITS 21
#define DCACHE_MISSES 22
#define STALLS 23
#define READ_LATENCY 27
#define WRITE_LATENCY 28

// A record holds a call's cycles, and then what eight counters gained.
#define FIELDS 9
#define FIELD_NAMES "cycles,l1d_misses,stalls,llc_rd,llc_wr,mem_rd,mem_wr,read_latency,write_latency"
#define CALLS DSPM(0x2000)
#define INSIDE DSPM(0x2004)
#define TOTAL(field) DSPM(0x2008 + 4 * (field))
#define RECORD(call, field) DSPM(0x2080 + 4 * (FIELDS * (call) + (field)))
#define RECORDS 1000

// Put it last in the function to profile.
#define MARK_EXIT(label) __asm__ volatile(".globl " #label "\n" #label ": nop" : : : "memory")

// For core 0, between loading the PE and sending it off.
static inline void select_function(const void* entry, const void* exit) {
  MILESTONE_PC(0) = (uintptr_t)entry;
  MILESTONE_PC(1) = (uintptr_t)exit;
  EVU_SLOT(0) = 2;   // D$ misses.
  EVU_SLOT(1) = 23;  // Milestones.
  EVU_SLOT(2) = 22;  // Stalls.
  EVENT_SEL(ENTRIES) = 0x1F0022;
  EVENT_SEL(EXITS) = 0x1F0022;
  EVENT_INFO(ENTRIES) = 0x800000;
  EVENT_INFO(EXITS) = 0x800021;
  EVENT_SEL(DCACHE_MISSES) = 0x1F0011;
  EVENT_SEL(STALLS) = 0x1F0044;
  EVENT_SEL(READ_LATENCY) = 0x5F003F;
  EVENT_SEL(WRITE_LATENCY) = 0x5F004F;
  EVENT_INFO(READ_LATENCY) = 0x8001E0;
  EVENT_INFO(WRITE_LATENCY) = 0x8001E0;
}

#endif  // BOARD_PROFILING_H_
