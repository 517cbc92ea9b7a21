static volatile int sink;

__attribute__((noipa)) static void helper(void) {
  for (int turn = 0; turn < 100; ++turn) sink = 0;
}

int other(void) {
  helper();
  return sink;
}
