// What a board's start-up code meets beyond vp/regs.h, for firmware (C and assembly) and for the models.
#ifndef VP_BOOT_REGS_H_
#define VP_BOOT_REGS_H_

// The cores execute only from DRAM and SRAM, so they fetch the boot ROM's code through the last bytes of the SRAM's
// range. Loads and stores there still reach the SRAM.
#define VP_ROM_FETCH_BASE 0x1C007F00
#define VP_ROM_FETCH_SIZE 0x00000100

#define VP_MAILBOX_BASE 0x10404000
#define VP_MAILBOX_SIZE 0x00001000
#define VP_FLL_BASE 0x1A100000
#define VP_FLL_SIZE 0x00001000
#define VP_PADS_BASE 0x1A104000
#define VP_PADS_SIZE 0x00001000
#define VP_IOPMP_BASE 0x50040000
#define VP_IOPMP_SIZE 0x00004000

// Mailbox, as offsets: where a hart goes from the ROM, and the flag whose bit 0 is the interrupt line.
#define VP_MAILBOX_ENTRY 0x00
#define VP_MAILBOX_FLAG 0x24
#define VP_IRQ_MAILBOX 10
// The mailbox wakes the harts below this one. From it on, hart h waits for counter h - VP_ROM_FIRST_COUNTER_HART.
#define VP_ROM_FIRST_COUNTER_HART 2

// SoC control, as offsets. The counters are read misses, read hits, write misses and write hits.
#define VP_LLC_COUNTERS_ENABLE 0x04
#define VP_LLC_COUNTERS 0x08
#define VP_LLC_COUNTERS_END 0x18

// VP_LLC_CACHED_END after the board's reset.
#define VP_BOARD_CACHED_END 0x80800000

#endif  // VP_BOOT_REGS_H_
