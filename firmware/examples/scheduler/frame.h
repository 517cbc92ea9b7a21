// What a trap saves on the stack of the task that it interrupts, in 64-bit words. Register xN is word N.
#ifndef VP_SCHEDULER_FRAME_H_
#define VP_SCHEDULER_FRAME_H_

#define FRAME_PC 0
#define FRAME_A0 10
#ifdef __riscv_flen
#define FRAME_FCSR 2  // In place of sp.
#define FRAME_F0 32
#define FRAME_WORDS 64
#else
#define FRAME_WORDS 32
#endif

#endif  // VP_SCHEDULER_FRAME_H_
