// What rtl/patches/cva6/6-isa.patch mends, and the CSRs that docs/hardware.md says are lacking. Exits with the number
// of the first check that fails.
#include <stdbool.h>
#include <stdint.h>

// The instruction's mcause, or 0.
#define TRAP_OF(instruction)                                                                                        \
  ({                                                                                                                \
    uint64_t cause;                                                                                                 \
    __asm__ volatile("lla t0, 1f; csrw mtvec, t0; csrw mcause, zero;" instruction "; .balign 4; 1: csrr %0, mcause" \
                     : "=r"(cause)                                                                                  \
                     :                                                                                              \
                     : "t0", "memory");                                                                             \
    cause;                                                                                                          \
  })
#define LACKS(number) (TRAP_OF("csrr t0, " #number) == kIllegalInstruction)

enum { kFetchAccessFault = 1, kIllegalInstruction = 2 };

// An entry for each GiB. DRAM's is mapped to itself.
static uint64_t root_table[512] __attribute__((aligned(4096))) = {[2] = 0x80000000 >> 2 | 0xCF};

static bool minstret_takes_a_write(void) {
  uint64_t count;
  __asm__ volatile("csrw minstret, %1; nop; nop; csrr %0, minstret" : "=r"(count) : "r"(1000000));
  return count == 1000002;
}

// Only the timing shows which value the fence got.
static void fence_behind_a_csr(void) {
  __asm__ volatile(".rept 4; csrr t0, mscratch; sfence.vma t0; csrr t0, mscratch; sfence.vma zero, t0; .endr"
                   :
                   :
                   : "t0");
}

static bool pmp_refuses_a_translated_fetch(void) {
  const uint64_t sv39 = 8ULL << 60;
  const uint64_t all_memory_without_execute = 0x1B;
  __asm__ volatile("csrw satp, %0; csrw pmpaddr0, %1; csrw pmpcfg0, %2; sfence.vma"
                   :
                   : "r"(sv39 | (uintptr_t)root_table >> 12), "r"(-1L), "r"(all_memory_without_execute));
  return TRAP_OF(
             "lla t0, 2f; csrw mepc, t0; li t0, 0x1800; csrc mstatus, t0; li t0, 0x800; csrs mstatus, t0; mret;"
             "2: ecall") == kFetchAccessFault;
}

int main(void) {
  if (!minstret_takes_a_write()) return 1;
  if (TRAP_OF(".word 0x0802c2b3") != kIllegalInstruction) return 2;  // zext.h t0, t0 of RV32.
  fence_behind_a_csr();
  if (!pmp_refuses_a_translated_fetch()) return 3;
  // time, hpmcounter3, mcountinhibit, mhpmevent3, menvcfg, senvcfg, stimecmp, mconfigptr, mseccfg, pmpcfg4, dcsr.
  const bool lacks_all = LACKS(0xC01) && LACKS(0xC03) && LACKS(0x320) && LACKS(0x323) && LACKS(0x30A) && LACKS(0x10A) &&
                         LACKS(0x14D) && LACKS(0xF15) && LACKS(0x747) && LACKS(0x3A4) && LACKS(0x7B0);
  return lacks_all && !LACKS(0xC00) ? 0 : 4;
}
