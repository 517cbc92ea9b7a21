// Misaligned accesses in the places where upstream CVA6 deadlocks. The parameter chooses one, and the rounds meet it
// with different timing. It exits with 0 if each has trapped with its own pc and address, and the older stores have
// taken effect.
#include <stdint.h>
#include <vp/parameter.h>

VP_PARAMETER(place) = 0;

// %1 is a page that is in no cache, %2 a line that is in the D$, and %3 the round. %0 gets the address of label 2.
#define RUN(code)                                                                                                 \
  __asm__ volatile("lla t0, 1f; csrw mtvec, t0; csrw mcause, zero; ld t1, (%2); fence; .rept 8; nop; .endr;" code \
                   "; .balign 4; 1: lla %0, 2b"                                                                   \
                   : "=r"(bad_pc)                                                                                 \
                   : "r"(page), "r"(LINE), "r"(round)                                                             \
                   : "t0", "t1", "t2", "t3", "t4", "t5", "memory")
#define LINE 0x81100800UL
#define STORE(at) "sd %3, " #at "(%1);"
#define SIX_STORES STORE(64) STORE(128) STORE(192) STORE(256) STORE(320) STORE(0)
#define BAD_LOAD "2: lw t1, 1(%2);"
#define BAD_STORE "2: sw t1, 1(%2);"
#define LOAD "ld zero, 8(%2)"
// Gives the address of the line in t5, a cycle later in each round.
#define SLOW_ADDRESS "li t2, 1; sll t3, t2, %3; remu t4, t3, t2; add t5, t4, %2;"
// With the D$ off, and for loads and stores until the next trap.
#define TRANSLATE_WITH_EMPTY_TABLE                                                                      \
  "li t2, -1; csrw pmpaddr0, t2; csrw pmpcfg0, 0x1F; li t2, 8 << 60 | 0x82000; csrw satp, t2; fence.i;" \
  "csrw 0x701, zero; li t2, 0x1800; csrc mstatus, t2; li t2, 0x20800; csrs mstatus, t2; sfence.vma;"

int main(void) {
  enum { kMisalignedLoad = 4, kMisalignedStore = 6, kLoadPageFault = 13 };
  const uint32_t place = vp_param_place;
  for (uint64_t round = 1; round < 64; ++round) {
    volatile uint64_t* const page = (volatile uint64_t*)(0x81000000 + 0x1000 * round);
    uint64_t bad_pc = 0;
    // The load behind the fault keeps the D$ from a store, a fence or an atomic.
    if (place == 0) RUN(SIX_STORES BAD_LOAD LOAD);
    if (place == 1) RUN(STORE(64) STORE(128) STORE(0) "fence;" BAD_STORE LOAD);
    if (place == 2) RUN(STORE(64) STORE(128) "amoswap.d t2, %3, (%1); nop;" BAD_STORE LOAD);
    // A load faults just as an older one's data arrives.
    if (place == 3) RUN("ld zero, 64(%1);" STORE(0) SLOW_ADDRESS "2: lw t1, 1(t5)");
    // A load faults while it is aborted: it reads a device and keeps the D$ from the stores that must go first, or it
    // misses the TLB and its walk fails.
    if (place == 4) RUN("sd %3, 8(%2); sd %3, 8(%2); li t2, 0x1C000100; 2: lw t1, 1(t2)");
    if (place == 5) RUN(TRANSLATE_WITH_EMPTY_TABLE SLOW_ADDRESS "2: lw t1, 1(t5)");
    uint64_t cause, pc, address;
    __asm__ volatile("csrr %0, mcause; csrr %1, mepc; csrr %2, mtval" : "=r"(cause), "=r"(pc), "=r"(address));
    if (pc != bad_pc || address != (place == 4 ? 0x1C000100 : LINE) + 1) return (int)round;
    // The last of those loads has two faults, and either may come first.
    if (place == 5 && cause == kLoadPageFault) continue;
    if (cause != (place == 1 || place == 2 ? kMisalignedStore : kMisalignedLoad) || (place < 4 && page[0] != round))
      return (int)round;
  }
  return 0;
}
