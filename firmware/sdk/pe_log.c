#include <assert.h>
#include <vp/log.h>
#include <vp/runtime.h>

// In an exported bundle nothing drains the ring, so it keeps its first entries and only counts the rest.
#ifdef VP_LOG_KEPT_WORDS
#undef VP_LOG_RING_WORDS
#define VP_LOG_RING_WORDS VP_LOG_KEPT_WORDS
#endif
#ifndef VP_LOG_RING_WORDS
#define VP_LOG_RING_WORDS 2048
#endif

// Not in .bss: clearing it would delay the firmware's start.
struct {
  struct VpLogCounts counts;
  uint32_t words[VP_LOG_RING_WORDS];
} vp_log_ring __attribute__((section(".data.vp_log")));

void vp_log_write(const char* descriptor, const uint32_t* words, unsigned count) {
  uint32_t next = vp_log_ring.counts.words;
#ifdef VP_LOG_KEPT_WORDS
  if (next + VP_LOG_HEADER_WORDS + VP_LOG_MAX_WORDS > VP_LOG_KEPT_WORDS) {
    ++vp_log_ring.counts.entries;
    return;
  }
#endif
  vp_log_ring.words[next++ % VP_LOG_RING_WORDS] = (uint32_t)descriptor << 8 | count;
  vp_log_ring.words[next++ % VP_LOG_RING_WORDS] = vp_now();
  for (unsigned index = 0; index < count; ++index) vp_log_ring.words[next++ % VP_LOG_RING_WORDS] = words[index];
  __asm__ volatile("" : : : "memory");
  vp_log_ring.counts.words = next;
  ++vp_log_ring.counts.entries;
}

// assert() calls this. The platform reports the trap.
__attribute__((weak)) _Noreturn void __assert_func(const char* file, int line, const char* function,
                                                   const char* condition) {
  VP_LOG("%s:%d: %s: assertion '%s' failed", file, line, function, condition);
  __builtin_trap();
}
