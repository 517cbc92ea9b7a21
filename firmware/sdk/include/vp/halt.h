// How the PE halts and resumes a core, as on the board. Counter c is the channel to core c.
//
// A command sets the counter's overflow bit, which interrupts the core through the PLIC. The core's handler answers by
// overwriting it with the acknowledgement, which drops the line. The PE writes only while it sees the acknowledgement,
// and the core only after a command, so neither can overwrite the other. The first acknowledgement says "ready".
// A channel may also count events until it overflows into the halt command, as in firmware/pe/memguard.c.
#ifndef VP_HALT_H_
#define VP_HALT_H_

#define VP_HALT_CHANNEL0 0
#define VP_HALT_COMMAND 0x40000000
#define VP_RESUME_BIT 24
#define VP_RESUME_COMMAND 0x41000000
#define VP_HALT_ACKNOWLEDGED 0x00100000

#endif  // VP_HALT_H_
