// What the recorder on the PE, the loader and vp decode share. Nothing drains a log on the board, so the recorder packs
// polls and samples onto a tape in the free part of the DSPM. A full tape keeps what it has, and the rest is counted.
#ifndef VP_TAPE_H_
#define VP_TAPE_H_

#include <stdint.h>

// The top of the DSPM, which the tape leaves to the stack.
#define VP_TAPE_STACK_BYTES 4096

// An entry's first word has its kind in the low bits, and above them:
enum {
  VP_TAPE_POLL,    // The cycles since the last poll. A packed row follows for each core.
  VP_TAPE_MISSED,  // The periods that passed without a poll, before the next one.
  VP_TAPE_SAMPLE,  // The number of counters. What each gained follows.
  VP_TAPE_KEY,     // A mark that depends on its place. This is a VpTapeKey.
};
#define VP_TAPE_KIND_BITS 2

// All that the entries after it build on, so that a reader can go on after a damaged line.
struct VpTapeKey {
  uint32_t mark;
  uint32_t polls;
  uint32_t cycle;
  uint32_t levels[4];
};
#define VP_TAPE_ENTRIES_PER_KEY 32

static inline uint32_t vp_tape_key_mark(uint32_t word_index) {
  return (0x2B5D9C47U ^ word_index) << VP_TAPE_KIND_BITS | VP_TAPE_KEY;
}

// A row has the four kinds of request from bit 0 on, then the decision, and then one of these:
enum {
  VP_ROW_PAID,        // The level is the last one, plus the budget, less the weighted requests.
  VP_ROW_SAME_LEVEL,  // It has not changed.
  VP_ROW_LEVEL,       // It follows.
  VP_ROW_WIDE,        // The requests did not fit. They follow, and then the level.
};
#define VP_ROW_REQUEST_BITS 7
#define VP_ROW_DECISION_SHIFT 28
#define VP_ROW_FORM_SHIFT 30

// The symbol vp_recorder_orders, which vp export fills in.
struct VpRecorderOrders {
  uint32_t weights[4];
  uint32_t budgets[4];
  uint32_t sample_cycles;
  // A bit for each sampled counter that keeps a maximum, and so starts afresh.
  uint32_t maxima;
  uint32_t counters[32];
};

// The symbol vp_recorder.
struct VpRecorderStatus {
  // More than one after a trap, which on the board restarts the firmware.
  uint32_t starts;
  // The PE's mcycle at the first.
  uint32_t origin;
  // A core sets the first, and the recorder the second once all is on the tape.
  uint32_t stop;
  uint32_t stopped;
  uint32_t tape;
  uint32_t words;
  // Whether or not they are on the tape.
  uint32_t polls;
  uint32_t samples;
};

#endif  // VP_TAPE_H_
