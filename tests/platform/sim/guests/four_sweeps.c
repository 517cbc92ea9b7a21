// Each hart writes to a buffer of its own, of a different length. Hart 0 ends the run when all have finished.
#include <unistd.h>
#include <vp/host.h>
#include <vp/mmio.h>

static volatile uint64_t buffers[VP_NUM_CORES][1000][8];

int main(void) {
  const unsigned hart = vp_hart_id();
  for (unsigned line = 0; line < 400 + 100 * hart; ++line) buffers[hart][line][0] = line;
  *vp_reg32(VP_SRAM_BASE + 4 * hart) = 1;
  for (unsigned other = 0; hart == 0 && other < VP_NUM_CORES; ++other) {
    while (*vp_reg32(VP_SRAM_BASE + 4 * other) == 0) {
    }
  }
  if (hart == 0) _exit(0);  // exit() takes a lock, and an atomic is a read without a miss.
  return 0;
}
