// What the three programs share on the cores.
#ifndef BOARD_HOST_H_
#define BOARD_HOST_H_

#include <stdbool.h>

#include "soc.h"

#define LINE_BYTES 64

// Each program has these two: main() for hart 0, and the other for harts 1 to 3.
int main(void);
void other_hart(unsigned hart);

void print(const char* text);
void print_number(int64_t number, const char* after);

// Polls for a while. False if the word does not come to have the value.
bool await(const volatile uint32_t* word, uint32_t value);
// False if harts 1 to 3 do not all arrive. It uses counters 0 and 1.
bool wake_all_harts(void);

// Gives each core four ways of the LLC.
void partition_llc(void);
// Programs counters 4 to 19.
void count_memory_requests(void);
// Holds the PE, copies the program's two images into its scratchpads, and releases it. False if it does not start.
bool load_pe(void);
// False if it does not reach its loop.
bool send_pe_go(void);
// For harts 1 to 3.
void wait_to_proceed(void);
// Lets them, and waits until each has set its HART_READY.
bool let_harts_proceed(void);

// One 8-byte access to each of so many lines.
void sweep(uintptr_t base, unsigned lines, bool stores);
// Sweeps the hart's own buffer for ever.
_Noreturn void stress(unsigned hart, unsigned lines, bool stores);

#endif  // BOARD_HOST_H_
