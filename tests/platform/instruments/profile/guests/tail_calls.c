// Functions that are called through a pointer, and leave through another.
#define KEPT __attribute__((noipa))

typedef void (*Function)(int);

static volatile int sink;

__attribute__((always_inline)) static inline void work(int loads) {
  for (int i = 0; i < loads; ++i) (void)sink;
}

// Everything is called from this one place, and returns there.
KEPT void dispatch(Function function, int argument) {
  function(argument);
  sink = 0;
}

KEPT void leaf(int loads) { work(loads); }
static volatile Function to_leaf = leaf;
KEPT void wrapper(int loads) { to_leaf(loads + 100); }

KEPT void dispatches(int loads) {
  work(loads);
  dispatch(leaf, loads);
  work(loads);
}
static volatile Function to_dispatches = dispatches;
KEPT void around_dispatch(int loads) { to_dispatches(loads + 100); }

// Two states that hand over to each other, so one call passes the entry several times.
void ping(int turns);
static volatile Function to_ping = ping;
KEPT void pong(int turns) {
  work(60);
  to_ping(turns - 1);
}
static volatile Function to_pong = pong;
KEPT void ping(int turns) {
  work(60);
  if (turns != 0) to_pong(turns);
}

void nests(int levels);
KEPT void goes_deeper(int levels) {
  work(60);
  if (levels != 0) dispatch(nests, levels - 1);
  work(60);
}
static volatile Function to_goes_deeper = goes_deeper;
KEPT void nests(int levels) { to_goes_deeper(levels); }

// A trap handler, which ends with the mret of the routine that it jumps to.
void vector(void);
__asm__(
    ".text\n.balign 256\n.type vector, @function\nvector:\n  csrr t1, mscratch\n  jr t1\n.size vector, . - vector\n"
    "serve:\n  li t1, 200\n1:\n  addi t1, t1, -1\n  bnez t1, 1b\n  csrr t1, mepc\n  addi t1, t1, 4\n  csrw mepc, t1\n  "
    "mret\n");

KEPT void take_trap(void) {
  __asm__ volatile("lla t1, serve\ncsrw mscratch, t1\ncsrrw t2, mtvec, %0\necall\ncsrw mtvec, t2"
                   :
                   : "r"(vector)
                   : "t1", "t2");
}

int main(void) {
  for (int round = 0; round < 3; ++round) {
    dispatch(leaf, 50);
    dispatch(wrapper, 100);
    dispatch(wrapper, 200);
    dispatch(around_dispatch, 50);
    work(60);  // The PE needs time between a return and the next entry.
    dispatch(ping, 3);
    dispatch(nests, 2);
    take_trap();
  }
  return 0;
}
