// What vp export writes into vp_bundle.c, and what the bundle's other files share.
#ifndef VP_BUNDLE_H_
#define VP_BUNDLE_H_

#include <stdbool.h>
#include <stdint.h>
#include <vp/regs.h>

#include "export/dump_format.h"

// Words at an address of the APMU or the EVUs.
struct VpBlock {
  uint32_t address;
  uint32_t count;
  const uint32_t* words;
};

// The PE's data structures are given by address, and are 0 where the firmware has none.
struct VpBundle {
  // The firmware with its parameters, and the counters' settings. A count of 0 ends the list.
  const struct VpBlock* blocks;
  // Where the firmware keeps its metrics. These have no words.
  const struct VpBlock* metrics;
  const uint32_t* description;
  uint32_t description_words;
  uint32_t forbidden_ways[VP_NUM_CORES];
  uint32_t recorder;
  uint32_t log;
  uint32_t log_words;
  uint32_t profile_log;
  uint32_t profile_readings;
  uint32_t profile_reading_words;
  uint32_t profile_milestones;
  uint32_t passes;
  const uint32_t (*milestones)[VP_EVU_NUM_MILESTONES];
  bool has_firmware;
};

extern const struct VpBundle vp_bundle;
extern struct VpDumpHeader vp_dump_header;

// For a hart whose interrupts are off: acknowledges the PE's command, if there is one, without obeying it.
void vp_board_dismiss_command(void);

// Lets every halted core go on.
void vp_board_resume_all(void);

#endif  // VP_BUNDLE_H_
