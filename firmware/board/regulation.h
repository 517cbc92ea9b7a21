// Between the regulation program and its firmware.
#ifndef BOARD_REGULATION_H_
#define BOARD_REGULATION_H_

#include "soc.h"

// Counter c is the interrupt channel to core c.
#define HALT OVERFLOW
#define RESUME_BIT 0x01000000U
#define ACKNOWLEDGED 0x00100000U

// Counters that hold the firmware's variables.
#define POLLS 20
#define COMMANDS_SENT(core) (21 + (core))
#define TOTAL_CYCLES 25
#define LONGEST_POLL 27
#define HALTED(core) (28 + (core))

// The log of core 0, a record for each period. Word 0 has the four counts, word 1 the decision and the bucket, and
// word 2 the PE's mcycle.
#define LOG_COUNT DSPM(0x2000)
#define LOG_WORD(record, word) DSPM(0x2004 + 12 * (record) + 4 * (word))
#define LOG_CAPACITY 10000
enum Decision { kNone, kHalt, kResume };

#endif  // BOARD_REGULATION_H_
