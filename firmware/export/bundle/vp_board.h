// Runs exported firmware from a host program on the board. All of it is for machine mode, and needs no C library.
#ifndef VP_BOARD_H_
#define VP_BOARD_H_

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// On one hart, after the others have left the boot ROM: lets the LLC cache all of DRAM, sets its way masks, resets the
// APMU's counters, and loads and releases the PE. `pass` is 0, unless a profile takes several runs.
// False if there is no such pass, or the firmware does not start.
bool vp_board_start(unsigned pass);

// After that, on each hart that may be halted: installs the halt handler. It takes over mtvec, and the enable words of
// the hart's machine context in the PLIC.
void vp_board_join(void);

// The measured region runs from the first begin to the last end. Without them it is the whole run.
void vp_board_begin(void);
void vp_board_end(void);

// On one hart: ends the run, holds the PE, and resumes the cores that it had halted.
void vp_board_stop(uint32_t exit_code);

// After that: halts the other harts that have joined, for good, so that they do not slow the dump down.
void vp_board_halt_others(void);

// After vp_board_stop(): prints the PE's logs on the UART, for vp decode. A second dump mends a damaged first one.
void vp_board_dump(void);

// Polled writes to the UART, which the program has set up.
void vp_board_print(const char* text);

#ifdef __cplusplus
}
#endif

#endif  // VP_BOARD_H_
