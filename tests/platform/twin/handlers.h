#pragma once

#include "tests/platform/twin/assembler.h"

namespace vp::test {

/// The registers that random instructions only read.
enum Reserved : unsigned {
  /// The link of an episode's own calls, and so where it goes on after a fetch fault.
  kResume = 1,
  kStack = 2,
  /// Counts a loop down. An exception while it is negative ends the episode: machine mode jumps to kResume.
  kRounds = 3,
  kInnerLink = 5,
  kSavedLink = 6,
  kPointer = 8,
  kOtherPointer = 9,
  kScratch = 30,
  kOtherScratch = 31,
};

/// Both suit direct and vectored mode.
struct Vectors {
  Address machine = 0;
  Address supervisor = 0;
};

/// Handlers that skip 4 bytes after an exception, and silence an interrupt. The timer's sets it again.
Vectors emit_handlers(Assembler& code, unsigned timer_period);
void emit_timer_start(Assembler& code, unsigned timer_period);

}  // namespace vp::test
