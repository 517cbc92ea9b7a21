// Locks one PMP entry after the other, each on what an instruction shortly behind the write needs: its own bytes with
// FETCH, or else the word of the load or store ACCESS. Whether that traps depends on the cycle. Each hart has the
// writes at another place in their lines, and the upper two run their code once before, so that it is cached.
#include <stdatomic.h>
#include <vp/host.h>
#include <vp/regs.h>

#define TEXT_OF(words) #words
#define TEXT(words) TEXT_OF(words)
#ifdef FETCH
#define GUARDED "2f"
#define USE ".balign 16; 2:; .rept 4; addi t1, t1, 1; .endr"
#else
#define GUARDED "words + 16 * \\entry"
#define USE TEXT(ACCESS) " t1, 0(t2)"
#endif

// `config` is a PMP configuration, or 0.
#define RACES(padding, config)                                                                                    \
  __asm__ volatile(                                                                                               \
      ".option push; .option norvc; .option norelax; .irp entry, 0, 1, 2, 3, 4, 5, 6, 7;"                         \
      "lla t0, 1f; csrw mtvec, t0; lla t2, " GUARDED                                                              \
      "; srli t0, t2, 2; ori t0, t0, 1; csrw pmpaddr\\entry, t0;"                                                 \
      "slli t0, %0, 8 * \\entry; .balign 16; .rept " #padding                                                     \
      "; nop; .endr; csrs pmpcfg0, t0; .rept \\entry & 3; nop; .endr;" USE "; .balign 16; 1:; .endr; .option pop" \
      :                                                                                                           \
      : "r"(config)                                                                                               \
      : "t0", "t1", "t2", "memory")

uint64_t words[16] __attribute__((aligned(16), used));
static atomic_int finished;

__attribute__((noinline)) static void race(unsigned hart, uint64_t config) {
  if (hart % 2 == 0) {
    RACES(0, config);
  } else {
    RACES(3, config);
  }
}

int main(void) {
  const uint64_t locked_with_no_rights = 0x98;
  const unsigned hart = vp_hart_id();
  if (hart >= 2) race(hart, 0);
  race(hart, locked_with_no_rights);
  ++finished;
  while (hart == 0 && finished != VP_NUM_CORES) {
  }
  return 0;
}
