// Halts and resumes every core `rounds` times, each command a short and random time after the answer to the last. It
// waits until soak.c has set counter GO, and sets DONE at the end. A lost wake-up leaves it waiting for ever.
#include <vp/pe.h>

#define GO 30
#define DONE 31

VP_PARAMETER(rounds) = 0;

int main(void) {
  uint32_t commands[VP_NUM_CORES] = {0};
  uint32_t due[VP_NUM_CORES] = {0};
  uint32_t random = 1;
  while (vp_counter_read(GO) == 0) {
  }
  for (unsigned busy = 1; busy != 0;) {
    busy = 0;
    for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
      if (!vp_acknowledged(core)) {
        random = random * 1664525 + 1013904223;
        // A core runs for up to 4,096 cycles, and every other halt is as short as it can be.
        due[core] = vp_now() + (vp_is_halted(core) && (random >> 19 & 1) != 0 ? 0 : random >> 20);
      } else if (commands[core] == 2 * vp_param_rounds) {
        continue;
      } else if ((int32_t)(vp_now() - due[core]) >= 0) {
        commands[core] += vp_try_set_halted(core, !vp_is_halted(core));
      }
      ++busy;
    }
  }
  vp_counter_write(DONE, 1);
  return 0;
}
