// The DMA engine's registers, for firmware and for the models. docs/hardware.md describes them.
#ifndef VP_DMA_REGS_H_
#define VP_DMA_REGS_H_

#define VP_DMA_BASE 0x10000000
#define VP_DMA_SIZE 0x00001000
#define VP_IRQ_DMA 9
// To the memory SPU and the LLC's way masks, it is the manager after the PE. This needs regs.h.
#define VP_DMA_SOURCE(cores) (VP_CORE_PLACES(cores) + 1)

// As offsets. The two addresses and the length are multiples of VP_DMA_BEAT_BYTES.
#define VP_DMA_FROM 0x00
#define VP_DMA_TO 0x04
#define VP_DMA_BYTES 0x08
#define VP_DMA_PATTERN 0x0C
#define VP_DMA_CONTROL 0x10
#define VP_DMA_STATUS 0x14
#define VP_DMA_PAUSE 0x18
#define VP_DMA_BEAT_BYTES 8

// Control. With both of the first two it copies, and with neither it stops.
#define VP_DMA_READS 0x1
#define VP_DMA_WRITES 0x2
#define VP_DMA_REPEATS 0x4
#define VP_DMA_INTERRUPTS 0x8

// Status. Writing 1 clears the last two.
#define VP_DMA_BUSY 0x1
#define VP_DMA_DONE 0x2
#define VP_DMA_FAILED 0x4

#endif  // VP_DMA_REGS_H_
