// Each way into a function and out of it, and each kind of memory access, once.
#include <setjmp.h>
#include <stdint.h>
#include <vp/regs.h>

#define KEEP __attribute__((noipa))
#define NO_TAIL_CALL() __asm__ volatile("")

volatile uint16_t half;
uint64_t total = 40;
static jmp_buf escape;

KEEP void leaf(void) { half = half - 2; }
KEEP void tail_caller(void) { leaf(); }

KEEP void recurse(int depth) {
  if (depth > 1) recurse(depth - 1);
  for (int turn = 0; turn < 100; ++turn) NO_TAIL_CALL();
}

KEEP void thrower(void) { longjmp(escape, 1); }
KEEP void catcher(void) {
  if (setjmp(escape) == 0) thrower();
  leaf();
  NO_TAIL_CALL();
}

__attribute__((interrupt, aligned(4))) void handler(void) {
  intptr_t cause;
  __asm__ volatile("csrr %0, mcause" : "=r"(cause));
  if (cause >= 0) __asm__ volatile("csrr t0, mepc; addi t0, t0, 4; csrw mepc, t0" : : : "t0");
  volatile uint64_t* const alarm = (volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIMECMP);
  *alarm = UINT64_MAX;
  (void)*alarm;
}

KEEP void trapper(void) { __asm__ volatile("ecall"); }

KEEP void sleeper(void) {
  *(volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIMECMP) = 5000;
  __asm__ volatile("csrs mie, %0; wfi; csrsi mstatus, 8; .rept 16; nop; .endr; csrci mstatus, 8" : : "r"(0x80));
}

int main(void) {
  __asm__ volatile("csrw mtvec, %0" : : "r"(handler));
  tail_caller();
  recurse(3);
  catcher();
  trapper();
  sleeper();
  return __atomic_fetch_add(&total, 2, __ATOMIC_RELAXED) - 40;
}
