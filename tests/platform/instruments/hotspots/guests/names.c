// A C++ symbol, and a function with a namesake in namesake.c.
int other(void);

static volatile int sink;

int method(int turns) __asm__("_ZN5shape4areaEi");
__attribute__((noipa)) int method(int turns) {
  for (int turn = 0; turn < turns; ++turn) sink = turn;
  return 0;
}

__attribute__((noipa)) static int helper(void) { return method(100) + sink; }

int main(void) { return helper() + other() + other() != 99; }
