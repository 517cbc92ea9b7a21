// Hart 1 writes a function and fences, and hart 0 runs it after its own fence.i. In between, and while hart 0 fetches,
// the line stays dirty, is written back, or moves to another cache. It exits with the number of stale calls.
#include <stdint.h>
#include <vp/host.h>
#include <vp/mmio.h>
#include <vp/parameter.h>

enum Hart { kRunner, kWriter };
enum Move { kNone, kWriteBack, kSteal, kUpgrade, kAtomic, kToRunner, kRewrite };
VP_PARAMETER(move) = kNone;

// Each round fetches one cycle later.
#define ROUNDS 64

#define LOAD_RESULT 0x00000513  // li a0, 0
#define RETURN 0x00008067

// Its last word is data.
static _Alignas(2048) volatile uint32_t code[4] = {LOAD_RESULT, RETURN};
static volatile uint32_t* const meetings = (volatile uint32_t*)VP_SRAM_BASE;
// The cycle from which both harts time a round.
static volatile uint32_t* const start = (volatile uint32_t*)VP_SRAM_BASE + 2;

static void meet(unsigned hart) {
  __asm__ volatile("fence" : : : "memory");
  const uint32_t number = ++meetings[hart];
  while (meetings[hart ^ 1] < number) {
  }
}

static void write_code(uint32_t result) { code[0] = LOAD_RESULT | result << 20; }

typedef uint32_t Function(void);
static uint32_t nothing(void) { return 0; }

// Stores a word, and calls the function after up to ROUNDS nops. Each takes one cycle, once they are in the I$.
static __attribute__((noipa)) uint32_t store_and_call(volatile uint32_t* word, uint64_t nops, Function* function) {
  __asm__ volatile("lla t0, 1f; sub t0, t0, %1; sw zero, %0; jr t0; .balign 4; .rept %2; .4byte 0x13; .endr; 1:"
                   : "=m"(*word)
                   : "r"(4 * nops), "i"(ROUNDS)
                   : "t0");
  return function();
}

static void run_nops(uint64_t count) {
  volatile uint32_t spare;
  store_and_call(&spare, count, nothing);
}

static uint32_t now(void) {
  uint64_t cycle;
  __asm__ volatile("csrr %0, mcycle" : "=r"(cycle));
  return (uint32_t)cycle;
}

// The same, a fixed time after that cycle.
static __attribute__((noipa)) uint32_t call_at(uint32_t cycle, volatile uint32_t* word, uint64_t nops,
                                               Function* function) {
  int32_t left;
  do left = (int32_t)(cycle - now());
  while (left >= ROUNDS / 2);
  run_nops(left > 0 ? left : 0);
  return store_and_call(word, nops, function);
}

static uint32_t write_back(void) {
  __asm__ volatile("fence.i" : : : "memory");
  return 0;
}

static uint32_t add(void) { return __atomic_fetch_add(&code[3], 1, __ATOMIC_RELAXED); }

int main(void) {
  const unsigned hart = vp_hart_id();
  const enum Move move = vp_param_move;
  // The other two pass the line to and fro, dirty, for as long as the run lasts.
  // NOLINTNEXTLINE(bugprone-infinite-loop)
  while (hart > kWriter) {
    if (move == kUpgrade) (void)code[3];
    if (move == kSteal || move == kUpgrade) code[3] = hart;
    for (unsigned pause = hart; pause != 0; --pause) __asm__ volatile("");
  }
  int stale = 0;
  for (uint32_t round = 1; round <= ROUNDS; ++round) {
    if (hart == kWriter) write_code(round);
    // Or the branch predictor would fetch the code again right after the fence.i.
    run_nops(0);
    meet(hart);
    if (hart == kRunner) __asm__ volatile("fence.i" : : : "memory");
    // A rehearsal fills the I$ again, and the second meeting only puts the fetch close to the move.
    volatile uint32_t spare;
    call_at(0, &spare, ROUNDS, nothing);
    if (hart == kRunner) *start = now() + 250;
    meet(hart);
    if (hart == kWriter) {
      call_at(*start, &spare, ROUNDS / 4, move == kWriteBack ? write_back : move == kAtomic ? add : nothing);
      // The runner may see any of these, but must see the same at both fidelities.
      for (uint32_t later = 1; move == kRewrite && later < 40; ++later) write_code(round + later);
    } else {
      stale += call_at(*start, move == kToRunner ? &code[3] : &spare, round - 1, (Function*)code) < round;
    }
    meet(hart);
  }
  return stale;
}
