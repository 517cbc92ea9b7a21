// Functions of every shape that the profiler must follow. Those in assembly keep theirs whatever the compiler does.
#include <stdlib.h>

#define KEPT __attribute__((noipa))

__asm__(
    ".macro pause turns\n  li t0, \\turns\n9: addi t0, t0, -1\n  bnez t0, 9b\n.endm\n"
    ".macro function name\n.text\n.globl \\name\n.type \\name, @function\n\\name:\n.endm\n"
    ".macro end name\n.size \\name, . - \\name\n.endm\n"
    ".macro calling name\n  addi sp, sp, -16\n  sd ra, 0(sp)\n  call \\name\n  ld ra, 0(sp)\n  addi sp, sp, 16\n.endm\n"

    "function five_returns\n"
    ".rept 4\n  pause 60\n  addi a0, a0, -1\n  bgez a0, 1f\n  ret\n1:\n.endr\n  pause 60\n  ret\n"
    "end five_returns\n"

    // Recursive, with more returns than one pass can watch.
    "function descend\n  pause 60\n  bnez a0, 1f\n  ret\n1:\n"
    "  addi a0, a0, -1\n  calling descend\n  addi a0, a0, 1\n  pause 60\n  mv t1, a0\n"
    ".rept 3\n  addi t1, t1, -1\n  bnez t1, 1f\n  ret\n1:\n.endr\n  ret\n"
    "end descend\n"

    "function helper\n  pause 100\n  ret\nend helper\n"
    "function calls_then_jumps\n  pause 60\n  calling helper\n  pause 60\n  tail helper\nend calls_then_jumps\n"
    "function jumps_to_pointer\n  pause 60\n  jr a0\nend jumps_to_pointer\n"
    "function loops_to_entry\n  addi a0, a0, -1\n  bnez a0, loops_to_entry\n  ret\nend loops_to_entry\n"
    "function tiny\n  ret\nend tiny\n"
    ".globl no_size\nno_size:\n  pause 100\nnot_local:\n  beqz a0, 1f\n  ret\n1:\n  pause 100\n  ret\n");

void five_returns(long which);
void descend(long levels);
void helper(void);
void calls_then_jumps(void);
void jumps_to_pointer(void (*function)(void));
void loops_to_entry(long turns);
void tiny(void);
void no_size(long which);

static volatile long sink;

static inline __attribute__((always_inline)) void work(void) {
  for (int turn = 0; turn < 20; ++turn) sink = sink + turn;
}

KEPT void inner(void) { work(); }

KEPT void outer(void) {
  for (int turn = 0; turn < 2; ++turn) {
    work();
    inner();
  }
  work();
}

KEPT long fibonacci(long n) {
  work();
  const long sum = n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
  work();
  return sum;
}

KEPT void jump_table(long which) {
  switch (which) {
    case 0:
      sink = 3;
      break;
    case 1:
      sink = sink * 5;
      break;
    case 2:
      sink = sink ^ 9;
      break;
    case 3:
      sink = sink - 7;
      break;
    case 4:
      sink = sink << 2;
      break;
    case 5:
      sink = sink | 64;
      break;
    default:
      break;
  }
  work();
}

KEPT void never_returns(void) {
  work();
  exit(0);
}

int main(void) {
  for (long which = 0; which < 5; ++which) five_returns(which);
  descend(4);
  work();  // The PE needs time between a return and the next entry.
  descend(2);
  for (int turn = 0; turn < 3; ++turn) {
    helper();
    calls_then_jumps();
    jumps_to_pointer(helper);
    loops_to_entry(200);
    work();
    no_size(turn);
    outer();
    jump_table(turn);
  }
  for (int turn = 0; turn < 50; ++turn) tiny();
  fibonacci(4);
  never_returns();
}
