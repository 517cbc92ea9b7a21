// Commits 3 loads in machine mode, 5 in supervisor mode and 7 in user mode, and counts them by mode.
#include <vp/events.h>

int main(void) {
  const unsigned modes[] = {VP_MODE_MACHINE, VP_MODE_SUPERVISOR, VP_MODE_USER};
  for (unsigned index = 0; index < 3; ++index) {
    vp_counter_setup(index, vp_sel_evu(0, 0) | vp_sel_mode(modes[index]), VP_INFO_COUNT);
  }
  vp_evu_select(0, 0, VP_EVU_LOAD);
  // Each load needs the one before, so no two commit together.
  __asm__ volatile(
      "addi sp, sp, -16; sd sp, 0(sp); mv t1, sp; fence;"
      "li t0, -1; csrw pmpaddr0, t0; li t0, 0x1F; csrw pmpcfg0, t0;"
      "lla t0, 3f; csrrw t2, mtvec, t0;"
      ".rept 3; ld t1, 0(t1); .endr;"
      "li t0, 0x1800; csrc mstatus, t0; li t0, 0x800; csrs mstatus, t0; lla t0, 1f; csrw mepc, t0; mret;"
      "1: .rept 5; ld t1, 0(t1); .endr;"
      "li t0, 0x100; csrc sstatus, t0; lla t0, 2f; csrw sepc, t0; sret;"
      "2: .rept 7; ld t1, 0(t1); .endr;"
      "ecall;"
      ".balign 4; 3: csrw mtvec, t2; addi sp, sp, 16"
      :
      :
      : "t0", "t1", "t2", "memory");
  vp_evu_select(0, 0, 0);
  __asm__ volatile("fence" : : : "memory");
  return 0;
}
