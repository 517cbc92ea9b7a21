// Calls of every shape: nested, recursive, in the tail, and too deep for a folded stack.
#define KEPT __attribute__((noipa))

static volatile long table[1024];
static volatile int depth;

KEPT long walk(int lines) {
  long sum = 0;
  for (int line = 0; line < lines; ++line) sum += table[8 * line];
  return sum;
}

KEPT long jumps_to_walk(int lines) { return walk(lines + 1); }

KEPT void recurse(int levels) {
  if (levels != 0) recurse(levels - 1);
  depth += walk(20);
}

void pong(int levels);
KEPT void ping(int levels) {
  if (levels != 0) pong(levels - 1);
  ++depth;
}
KEPT void pong(int levels) {
  ping(levels);
  ++depth;
}

// The quotes are for the assembler.
void odd(void) __asm__("\"=<b>a;b\"");
__attribute__((noipa, section(".text.odd"))) void odd(void) { depth += walk(100); }

int main(void) {
  for (int turn = 0; turn < 3; ++turn) depth += jumps_to_walk(120);
  recurse(5);
  ping(80);
  odd();
  return 0;
}
