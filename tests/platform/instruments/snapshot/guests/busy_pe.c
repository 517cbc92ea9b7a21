// Firmware that keeps its sums in registers, CSRs, the DSPM and a counter, and waits for the Timer's reloads.
#include <vp/pe.h>

#define RELOADED 8
#define KEPT 9
#define ROUNDS 60

#define WRITE_CSR(name, value) __asm__ volatile("csrw " #name ", %0" : : "r"(value))
#define READ_CSR(name)                                 \
  ({                                                   \
    uint32_t value;                                    \
    __asm__ volatile("csrr %0, " #name : "=r"(value)); \
    value;                                             \
  })

static uint32_t table[16];

int main(void) {
  *vp_counter_reg(RELOADED, VP_COUNTER_BUDGET) = 77;
  *vp_reg32(VP_APMU_PERIOD) = 900;
  WRITE_CSR(mstatus, 0x201808);
  WRITE_CSR(mie, 0x12340880);
  WRITE_CSR(mcause, 0x80000013);
  WRITE_CSR(mepc, 0x1234);
  WRITE_CSR(mtval, 0x5678);
  WRITE_CSR(mcountinhibit, 0x120);
  uint32_t hash = 1;
  uint32_t last = 0;
  for (unsigned round = 0; round < ROUNDS; ++round) {
    vp_wait_pending(1U << RELOADED);
    const uint32_t now = vp_now();
    // Neither clock starts again.
    if (round > 1 && now - last - 850 > 100) VP_LOG("a period took %u cycles", now - last);
    last = now;
    for (unsigned index = 0; index < 6; ++index) {
      __asm__ volatile("csrrw %0, mscratch, %0" : "+r"(hash));
      hash = hash * 33 + table[hash % 16] + hash / (index + 3) + vp_counter_read(RELOADED);
      table[(round + index) % 16] = hash;
      *vp_counter_reg(KEPT, VP_COUNTER_BUDGET) += hash;
      ++*vp_reg32(VP_SRAM_BASE + 128);
    }
    if (round % 10 == 9) VP_LOG("%u: %x %x", round, hash, *vp_counter_reg(KEPT, VP_COUNTER_BUDGET));
  }
  hash += READ_CSR(mstatus) + READ_CSR(mie) + READ_CSR(mcause) + READ_CSR(mepc) + READ_CSR(mtval);
  hash += READ_CSR(mcountinhibit) + READ_CSR(mhpmcounter6);
  *vp_reg32(VP_SRAM_BASE + 132) = hash + *vp_reg32(VP_SRAM_BASE + 128);
  return 0;
}
