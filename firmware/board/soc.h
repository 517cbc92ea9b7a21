// The board's addresses, for the cores and the PE. These programs use nothing of the SDK.
#ifndef BOARD_SOC_H_
#define BOARD_SOC_H_

#include <stdint.h>

#define WORD(address) (*(volatile uint32_t*)(uintptr_t)(address))
#define HARTS 4

#define PLIC_PRIORITY(source) WORD(0x0C000000U + 4 * (source))
#define PLIC_ENABLE(context, word) WORD(0x0C002000U + 0x80 * (context) + 4 * (word))
#define PLIC_THRESHOLD(context) WORD(0x0C200000U + 0x1000 * (context))
#define PLIC_CLAIM(context) WORD(0x0C200004U + 0x1000 * (context))
#define COUNTER_SOURCE(counter) (156 + (counter))

#define APMU_PERIOD(half) WORD(0x10405008U + 4 * (half))
#define PE_HOLD WORD(0x10406000U)
#define PE_BOOT_ADDRESS WORD(0x10406004U)
#define COUNTER(index) WORD(0x10407000U + 0x1000 * (index))
#define EVENT_SEL(index) WORD(0x10407004U + 0x1000 * (index))
#define EVENT_INFO(index) WORD(0x10407008U + 0x1000 * (index))
#define COUNT_BITS 0x7FFFFFFFU
#define OVERFLOW 0x40000000U
#define INTERRUPT_ENABLE 0x01000000U

#define ISPM_BASE 0x10427000U
#define DSPM(offset) WORD(0x10428000U + (offset))

// Of core 0.
#define EVU_SLOT(slot) WORD(0x1060600CU - 4 * (slot))
#define EVU_MILESTONE(milestone, half) WORD(0x10606010U + 8 * (milestone) + 4 * (half))

#define LLC_WAY_MASKS(pair) WORD(0x10401040U + 4 * (pair))
#define LLC_WINDOW_END WORD(0x1A10601CU)

// The counters that every program has for each core.
#define LLC_READS(core) (4 + (core))
#define LLC_WRITES(core) (8 + (core))
#define DRAM_READS(core) (12 + (core))
#define DRAM_WRITES(core) (16 + (core))

// What the cores and the PE tell each other.
#define PE_STATE DSPM(0x000)
#define PE_STARTED 0xBB000001U
#define PE_GOING 0xBB000010U
#define PE_IN_LOOP 0xBB000099U
#define HART_READY(hart) DSPM(0x024 + 4 * (hart))
#define PE_COMMAND DSPM(0x080)
#define GO 0xFFU
#define HARTS_COMMAND DSPM(0x100)
#define PROCEED 0xCAFE0001U
#define PE_DATA_OFFSET 0x200
// How far the PC lies above the address that the code was linked for: 0 on the board.
#define PE_PC_ERROR DSPM(0x1000)

#endif  // BOARD_SOC_H_
