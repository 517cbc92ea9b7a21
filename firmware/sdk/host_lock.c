// picolibc's retargetable locks, for a program that several harts run. All of them are one lock, which a hart may take
// again, and whose state changes in single steps. So a trap handler may call the library wherever it has struck.
#include "host_lock.h"

#include <stdint.h>
#include <vp/host.h>
#include <vp/regs.h>

// A program may bring locks of its own. Link-time optimisation does not see that the C library needs them.
#define REPLACEABLE __attribute__((weak, used))

union State {
  uint32_t word;
  struct {
    uint16_t depth;
    // Also the last one, while it is free.
    uint8_t owner;
    // A bit for each hart.
    uint8_t waiting;
  };
};

static uint32_t lock_word __attribute__((aligned(64)));

struct __lock {
  char unused;
};
REPLACEABLE struct __lock __lock___libc_recursive_mutex;

// Only machine mode can read mhartid, so tp tells the hart unless the program has changed it.
static unsigned this_hart(void) {
  extern char __tls_blocks[];
  extern const uintptr_t vp_tls_stride;
  uintptr_t block;
  __asm__ volatile("mv %0, tp" : "=r"(block));
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    if (block == (uintptr_t)__tls_blocks + hart * vp_tls_stride) return hart;
  }
  return vp_hart_id();
}

static union State read_state(void) { return (union State){__atomic_load_n(&lock_word, __ATOMIC_RELAXED)}; }

// Those who wait take turns, or a hart that prints without end would keep the others out.
static bool may_enter(union State state, unsigned hart) {
  if (state.depth != 0) return state.owner == hart;
  for (unsigned other = (state.owner + 1) % VP_NUM_CORES; other != hart; other = (other + 1) % VP_NUM_CORES) {
    if ((state.waiting >> other & 1) != 0) return false;
  }
  return true;
}

static bool acquire(bool waits) {
  const unsigned hart = this_hart();
  for (;;) {
    union State seen = read_state();
    union State next = seen;
    const bool enters = may_enter(seen, hart);
    if (enters) {
      ++next.depth;
      next.owner = hart;
      next.waiting &= ~(1U << hart);
    } else if (waits) {
      next.waiting |= 1U << hart;
    } else {
      return false;
    }
    if (next.word == seen.word) continue;
    const bool stored =
        __atomic_compare_exchange_n(&lock_word, &seen.word, next.word, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
    if (stored && enters) return true;
  }
}

static void release(void) { __atomic_fetch_sub(&lock_word, (union State){.depth = 1}.word, __ATOMIC_RELEASE); }

void vp_give_up_lock(void) {
  acquire(true);  // It may have been waiting for its turn.
  for (unsigned depth = read_state().depth; depth != 0; --depth) release();
}

#define DEFINE_LOCKS(kind)                                                                               \
  REPLACEABLE void __retarget_lock_init##kind(_LOCK_T* lock) { (void)lock; }                             \
  REPLACEABLE void __retarget_lock_close##kind(_LOCK_T lock) { (void)lock; }                             \
  REPLACEABLE void __retarget_lock_acquire##kind(_LOCK_T lock) { (void)lock, acquire(true); }            \
  REPLACEABLE int __retarget_lock_try_acquire##kind(_LOCK_T lock) { return (void)lock, acquire(false); } \
  REPLACEABLE void __retarget_lock_release##kind(_LOCK_T lock) { (void)lock, release(); }

DEFINE_LOCKS()
DEFINE_LOCKS(_recursive)
