// The log of a regulator on the PE. The platform drains the ring named vp_regulator_log into regulator.csv.
#ifndef VP_REGULATOR_LOG_H_
#define VP_REGULATOR_LOG_H_

#include <stdint.h>

#include "regs.h"

#define VP_REGULATOR_LOG_RECORDS 32

// Keeps the level of a core that never halts from wrapping. The platform keeps capacity and spend below it too.
#define VP_TOKEN_LIMIT 0x3FFFFFFF

#define VP_DECISION_NONE 0
#define VP_DECISION_HALT 1
#define VP_DECISION_RESUME 2

// What a regulator counts for each core, as indices.
#define VP_LLC_READS 0
#define VP_LLC_WRITES 1
#define VP_MEM_READS 2
#define VP_MEM_WRITES 3
#define VP_NUM_COSTS 4

// A row for each core, and one more if a built-in regulator has the DMA engine to regulate.
#ifdef VP_REGULATES_DMA
#define VP_POLL_ROWS (VP_NUM_CORES + 1)
#else
#define VP_POLL_ROWS VP_NUM_CORES
#endif

struct VpCorePoll {
  uint32_t counts[VP_NUM_COSTS];  // The counters as read. The platform takes the differences.
  int32_t level;                  // Tokens, after this poll.
  uint32_t decision;              // The command sent, if any.
};

struct VpPoll {
  uint32_t cycle;           // The low half of the PE's mcycle.
  uint32_t missed_periods;  // Since the last poll: those that passed without one.
  struct VpCorePoll cores[VP_POLL_ROWS];
};

struct VpRegulatorLog {
  uint32_t written;  // Raised after a record is complete. Record n is at n % VP_REGULATOR_LOG_RECORDS.
  struct VpPoll records[VP_REGULATOR_LOG_RECORDS];
};

#endif  // VP_REGULATOR_LOG_H_
