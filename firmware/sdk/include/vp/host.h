// For programs on the CVA6 cores.
#ifndef VP_HOST_H_
#define VP_HOST_H_

#include <stdint.h>

#ifdef __linux__
// A process gets these from process.c, which vp links with it. Only root's can mark the measured region.
#ifdef __cplusplus
extern "C" {
#endif
unsigned vp_hart_id(void);
void vp_mark_region(uint32_t inside);
#ifdef __cplusplus
}
#endif

static inline uint64_t vp_cycle(void) {
  uint64_t cycle;
  __asm__ volatile("rdcycle %0" : "=r"(cycle) : : "memory");
  return cycle;
}
#else
static inline unsigned vp_hart_id(void) {
  uint64_t id;
  __asm__("csrr %0, mhartid" : "=r"(id));
  return (unsigned)id;
}

static inline uint64_t vp_cycle(void) {
  uint64_t cycle;
  __asm__ volatile("csrr %0, mcycle" : "=r"(cycle) : : "memory");
  return cycle;
}

// The platform watches stores to this word. The measured region runs from the first begin to the last end.
extern volatile uint32_t vp_measure;

static inline void vp_mark_region(uint32_t inside) {
  __asm__ volatile("" : : : "memory");
#ifdef VP_MARK_HOOK  // In an exported bundle, where nothing watches.
  ((void (*)(uint32_t))VP_MARK_HOOK)(inside);
#else
  vp_measure = inside;
#endif
  __asm__ volatile("" : : : "memory");
}
#endif

static inline void vp_measure_begin(void) { vp_mark_region(1); }
static inline void vp_measure_end(void) { vp_mark_region(0); }

#endif  // VP_HOST_H_
