// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
// How the PE halts and resumes a core, as on the board. Counter c is the channel to core c.
//
// A command sets the counter's overflow bit, which interrupts the core through the PLIC. The core's handler answers by
// overwriting it with the acknowledgement, which drops the line. The PE writes only while it sees the acknowledgement,
// and the core only after a command, so neither can overwrite the other. The first acknowledgement says "ready".
// A channel may also count events until it overflows into the halt command, as in firmware/pe/memguard.c.
#ifndef VP_HALT_H_
#define VP_HALT_H_

#include "regs.h"

// A bit for each core that has a channel. With more cores than the board's, a built-in regulator spares those that it
// does not regulate, and vp defines this.
#ifdef VP_HALT_CHANNELS
#define VP_HAS_HALT_CHANNEL(core) ((VP_HALT_CHANNELS >> (core)&1) != 0)
#else
#define VP_HALT_CHANNELS ((1U << VP_NUM_CORES) - 1)
#define VP_HAS_HALT_CHANNEL(core) 1
#endif

#define VP_HALT_CHANNEL0 0
#define VP_HALT_COMMAND 0x40000000
#define VP_RESUME_BIT 24
#define VP_RESUME_COMMAND 0x41000000
#define VP_HALT_ACKNOWLEDGED 0x00100000

#endif  // VP_HALT_H_
