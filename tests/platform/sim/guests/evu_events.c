// Runs one workload for each EVU event code, and prints the code and what the APMU counted.
#include <stdio.h>

#include "monitor.h"

#define PTE(address) ((uint64_t)(address) >> 2 | 0xCF)
#define REPEAT(count, instructions) \
  __asm__ volatile(".rept " #count "\n" instructions "\n.endr" : : : "t0", "t1", "memory")

static volatile uint64_t lines[16][256] __attribute__((aligned(2048)));
static uint64_t page_table[512] __attribute__((aligned(4096)));

// Skips the instruction that trapped, and comes back in machine mode.
__attribute__((naked, aligned(4))) static void skip(void) {
  __asm__("csrr t0, mepc; addi t0, t0, 4; csrw mepc, t0; li t0, 0x1800; csrs mstatus, t0; mret");
}

static void nothing(void) {}
static void cold_code(void) { REPEAT(64, ".option push; .option norvc; nop; .option pop"); }
static void one_set(void) {
  for (unsigned line = 0; line < 16; ++line) lines[line][100] = line;
}
static void other_set(void) {
  for (unsigned line = 0; line < 16; ++line) lines[line][120] = line;
}
// A CSR instruction commits alone, so no two events fall in one cycle.
static void loads(void) { REPEAT(7, "ld t0, 0(sp); csrr t0, mscratch"); }
static void stores(void) { REPEAT(6, "sd zero, -8(sp)"); }
static void traps(void) { REPEAT(5, "ecall"); }
static void jumps(void) { REPEAT(9, "j 1f; 1: csrr t0, mscratch"); }
static void mispredicted(void) { REPEAT(8, "beq zero, zero, 1f; nop; 1:"); }
static void calls(void) { REPEAT(4, "jal t0, 1f; 1: csrr t1, mscratch"); }
static void returns(void) { REPEAT(3, "lla t1, 1f; jr t1; 1: csrr t1, mscratch"); }
static void arithmetic(void) { REPEAT(11, "mul t0, t1, t1; csrr t1, mscratch"); }
static void floats(void) { REPEAT(13, "fadd.s ft0, ft1, ft1; flw ft1, 0(sp); csrr t1, mscratch"); }
static void flushes(void) { REPEAT(2, "sfence.vma"); }
static void long_wait(void) {
  __asm__ volatile(
      "ld t0, 0(%0); .rept 12; li t1, 1; li t2, 1; li t3, 1; li t4, 1; li t5, 1; li t6, 1; li a6, 1; li a7, 1; .endr"
      :
      : "r"(VP_SRAM_BASE)
      : "t0", "t1", "t2", "t3", "t4", "t5", "t6", "a6", "a7");
}
static void dependent(void) { REPEAT(2, "li t0, -1; li t1, 3; divu t0, t0, t1; add t0, t0, t0"); }
static void paged(void) {
  REPEAT(3,
         "sfence.vma; li t0, 0x1000; csrc mstatus, t0; lla t0, 1f; csrw mepc, t0; li t0, 0x800; csrs mstatus, t0; "
         "mret; 1: ld t0, 0(sp); ecall");
  REPEAT(8, "nop");  // Keeps the next load from starting while translation is still on.
}

// How much more the event happens in `work` than in an empty function.
__attribute__((noinline)) static uint32_t during(void (*work)(void)) {
  __asm__ volatile("" : "+r"(work));
  const uint32_t before = counted(0);
  work();
  (void)counted(0);  // Waits for the stores, and for their packets.
  return counted(0) - before;
}

static void report(unsigned code, void (*work)(void)) {
  *evu_reg(0, VP_EVU_SLOT0 - 4 * (code % 4)) = code;
  count(0, VP_PORT_EVU0, 0x11 << code % 4, 0, 0);
  during(nothing);
  const uint32_t overhead = during(nothing);
  const int32_t extra = (int32_t)(during(work) - overhead);
  printf("%u %d\n", code, extra);
}

int main(void) {
  page_table[2] = PTE(0x80000000UL);
  __asm__ volatile("csrw pmpaddr0, %0; csrw pmpcfg0, %1" : : "r"(-1L), "r"(0x1F));
  __asm__ volatile("csrw satp, %0; csrw mtvec, %1"
                   :
                   : "r"(8UL << 60 | (uint64_t)page_table >> 12), "r"(skip)
                   : "memory");

  report(VP_EVU_ICACHE_MISS, cold_code);
  report(VP_EVU_DCACHE_MISS, one_set);
  report(VP_EVU_ITLB_MISS, paged);
  report(VP_EVU_DTLB_MISS, paged);
  report(VP_EVU_LOAD, loads);
  report(VP_EVU_STORE, stores);
  report(VP_EVU_TRAP, traps);
  report(VP_EVU_TRAP_RETURN, traps);
  report(VP_EVU_BRANCH, jumps);
  report(VP_EVU_MISPREDICT, mispredicted);
  report(VP_EVU_BRANCH_EXCEPTION, returns);
  report(VP_EVU_CALL, calls);
  report(VP_EVU_RETURN, returns);
  during(long_wait);  // Instruction misses would hide the wait.
  report(VP_EVU_SCOREBOARD_FULL, long_wait);
  report(VP_EVU_FETCH_EMPTY, traps);
  report(VP_EVU_ICACHE_REQUEST, cold_code);
  report(VP_EVU_DCACHE_REQUEST, loads);
  report(VP_EVU_DCACHE_EVICTION, other_set);
  report(VP_EVU_TLB_FLUSH, flushes);
  report(VP_EVU_INTEGER, arithmetic);
  report(VP_EVU_FLOAT, floats);
  report(VP_EVU_ISSUE_STALL, dependent);
  return 0;
}
