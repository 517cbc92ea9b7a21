// Checks every atomic against plain arithmetic, and then lets all harts count with AMOs and with LR/SC.
#include <vp/host.h>
#include <vp/mmio.h>

#define ROUNDS 5
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) < (b) ? (b) : (a))

// NOLINTBEGIN(bugprone-macro-parentheses): a type takes none.
#define CHECK(type, instruction, expected)                                                    \
  {                                                                                           \
    const type a = -0x1234567;                                                                \
    const type b = 0x7654;                                                                    \
    volatile type* const word = (volatile type*)(VP_SRAM_BASE + 0x100) + 1;                   \
    type old;                                                                                 \
    *word = a;                                                                                \
    __asm__ volatile(instruction " %0, %2, (%1)" : "=r"(old) : "r"(word), "r"(b) : "memory"); \
    if (old != a || *word != (type)(expected)) return __LINE__;                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define CHECK_BOTH(name, expected) CHECK(int32_t, name ".w", expected) CHECK(int64_t, name ".d", expected)

static int check_operations(void) {
  CHECK_BOTH("amoswap", b)
  CHECK_BOTH("amoadd", a + b)
  CHECK_BOTH("amoand", a & b)
  CHECK_BOTH("amoor", a | b)
  CHECK_BOTH("amoxor", a ^ b)
  CHECK_BOTH("amomin", MIN(a, b))
  CHECK_BOTH("amomax", MAX(a, b))
  CHECK_BOTH("amominu", MIN((uint64_t)a, (uint64_t)b))
  CHECK_BOTH("amomaxu", MAX((uint64_t)a, (uint64_t)b))
  return 0;
}

static uint64_t by_amo __attribute__((aligned(64)));
static uint32_t by_reservation __attribute__((aligned(64)));

int main(void) {
  for (unsigned round = 0; round < ROUNDS; ++round) {
    uint32_t seen = 0;
    while (!__atomic_compare_exchange_n(&by_reservation, &seen, seen + 1, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    __atomic_fetch_add(&by_amo, 1, __ATOMIC_RELAXED);
  }
  if (vp_hart_id() != 0) return 0;
  while (__atomic_fetch_add(&by_amo, 0, __ATOMIC_RELAXED) != ROUNDS * VP_NUM_CORES) {
  }
  return __atomic_fetch_add(&by_reservation, 0, __ATOMIC_RELAXED) != ROUNDS * VP_NUM_CORES ? 1 : check_operations();
}
