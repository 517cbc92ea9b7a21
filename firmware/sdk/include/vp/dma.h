// The DMA engine's driver, for the cores and the PE. It is coherent with the cores' data caches.
#ifndef VP_DMA_H_
#define VP_DMA_H_

#ifndef VP_HAS_DMA
#error "this SoC has no DMA engine: set soc.dma = true"
#endif

#include <stdbool.h>
#include <stddef.h>
#include <vp/dma_regs.h>
#include <vp/mmio.h>

static inline volatile uint32_t* vp_dma_reg(unsigned offset) { return vp_reg32(VP_DMA_BASE + offset); }
static inline bool vp_dma_busy(void) { return (*vp_dma_reg(VP_DMA_STATUS) & VP_DMA_BUSY) != 0; }

// Starts a transfer, and returns false if the last one has not ended. One user at a time may program the engine.
static inline bool vp_dma_start(volatile void* to, const volatile void* from, size_t bytes, uint32_t control) {
  if (vp_dma_busy()) return false;
  *vp_dma_reg(VP_DMA_FROM) = (uint32_t)(uintptr_t)from;
  *vp_dma_reg(VP_DMA_TO) = (uint32_t)(uintptr_t)to;
  *vp_dma_reg(VP_DMA_BYTES) = (uint32_t)bytes;
  __asm__ volatile("fence" : : : "memory");
  *vp_dma_reg(VP_DMA_CONTROL) = control;
  __asm__ volatile("fence" : : : "memory");
  return true;
}

// `options` is 0 or VP_DMA_INTERRUPTS. The two ranges must not overlap.
static inline bool vp_dma_copy(volatile void* to, const volatile void* from, size_t bytes, uint32_t options) {
  return vp_dma_start(to, from, bytes, VP_DMA_READS | VP_DMA_WRITES | options);
}

static inline bool vp_dma_fill(volatile void* to, uint32_t pattern, size_t bytes, uint32_t options) {
  if (vp_dma_busy()) return false;
  *vp_dma_reg(VP_DMA_PATTERN) = pattern;
  return vp_dma_start(to, NULL, bytes, VP_DMA_WRITES | options);
}

// Waits for the transfer's end, and drops the interrupt. Returns whether it went well.
static inline bool vp_dma_finish(void) {
  uint32_t status = VP_DMA_BUSY;
  while ((status & VP_DMA_BUSY) != 0) status = *vp_dma_reg(VP_DMA_STATUS);
  *vp_dma_reg(VP_DMA_STATUS) = status;
  __asm__ volatile("fence" : : : "memory");
  return (status & VP_DMA_FAILED) == 0;
}

// For a regulator. Beats that have begun are finished.
static inline void vp_dma_pause(bool paused) { *vp_dma_reg(VP_DMA_PAUSE) = paused; }

#endif  // VP_DMA_H_
