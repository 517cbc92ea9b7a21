// Hart 1 maps and unmaps a page all the time, and hart 0 loads from it behind a miss, a cycle later in each round. So a
// walk fails just as the miss ends, and the next one succeeds. It exits with 0 if each load has either trapped or read
// the right word, and both have happened.
#include <stdint.h>
#include <vp/host.h>
#include <vp/mmio.h>
#include <vp/parameter.h>

VP_PARAMETER(rounds) = 192;

#define GIGAPAGE (1UL << 30)
#define DRAM_ENTRY (VP_DRAM_BASE >> 2 | 0xCF)
#define SV39 (8UL << 60)

// Uncached, so that hart 1 has the time of a bus transfer between two walks.
static volatile uint64_t* const table = (volatile uint64_t*)VP_SRAM_BASE;
static volatile uint64_t word = 0x600D;

int main(void) {
  enum { kLoadPageFault = 13 };
  const uint64_t alias = (uint64_t)&word - GIGAPAGE;
  for (uint32_t turn = 0; vp_hart_id() == 1; ++turn) {
    table[alias / GIGAPAGE] = turn % 2 * DRAM_ENTRY;
    // Uneven pauses keep the harts from falling into step.
    for (uint32_t pause = turn % 7; pause != 0; --pause) __asm__ volatile("");
  }
  table[VP_DRAM_BASE / GIGAPAGE] = DRAM_ENTRY;
  __asm__ volatile("csrw pmpaddr0, %0; csrw pmpcfg0, 0x1F; csrw satp, %1" : : "r"(-1L), "r"(SV39 | VP_SRAM_BASE >> 12));

  uint32_t traps = 0;
  for (uint64_t round = 0; round < vp_param_rounds; ++round) {
    uint64_t value = 0, load_pc, cause, pc, address;
    __asm__ volatile(
        "lla t0, 1f; csrw mtvec, t0; csrw mcause, zero; lla %1, 2f;"
        // Loads are translated as a supervisor's, and only DRAM's own page is in the TLB.
        "li t0, 0x1800; csrc mstatus, t0; li t0, 0x20800; csrs mstatus, t0; sfence.vma; ld t0, (%2); fence;"
        // The division takes a cycle for each bit. With about 23, the first walk ends with the miss.
        "li t0, 1; sll t1, t0, %4; ld zero, 64(%2); remu t2, t1, t0; add t3, t2, %3; 2: ld %0, (t3);"
        ".balign 4; 1: li t0, 0x20000; csrc mstatus, t0"
        : "+&r"(value), "=&r"(load_pc)
        : "r"(0x81000400 + 0x1000 * round), "r"(alias), "r"(16 + round % 16)
        : "t0", "t1", "t2", "t3", "memory");
    __asm__ volatile("csrr %0, mcause; csrr %1, mepc; csrr %2, mtval" : "=r"(cause), "=r"(pc), "=r"(address));
    if (cause == 0 ? value != word : cause != kLoadPageFault || pc != load_pc || address != alias) return 1;
    traps += cause != 0;
  }
  return traps == 0 || traps == vp_param_rounds ? 2 : 0;
}
