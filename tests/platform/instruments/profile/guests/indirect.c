// Functions that are entered or left other than by a direct call and a return.
#define KEPT __attribute__((noipa))

static volatile int sink;

__attribute__((always_inline)) static inline void work(int loads) {
  for (int i = 0; i < loads; ++i) (void)sink;
}

KEPT void interpret(const char* code) {
  static void* const labels[] = {&&load, &&store, &&stop};
  work(30);
  goto* labels[(int)*code++];
load:
  work(30);
  goto* labels[(int)*code++];
store:
  work(20);
  sink = 1;
  goto* labels[(int)*code++];
stop:
  work(30);
}

KEPT void leaf(void) { work(40); }
static void (*volatile to_leaf)(void) = leaf;

KEPT void forward(void) {
  work(40);
  to_leaf();
}

static void (*volatile to_forward)(void) = forward;
static void (*volatile to_interpret)(const char*) = interpret;

KEPT void scale(int loads) { work(loads); }
// Named as GCC names a copy for a constant argument.
KEPT void scale_by_40(void) __asm__("scale.constprop.0");
void scale_by_40(void) { work(40); }

int main(void) {
  interpret("\0\1\2");
  work(30);
  to_interpret("\1\0\2");
  work(30);
  interpret("\0\2");
  for (int round = 0; round < 2; ++round) {
    work(30);
    to_forward();
    work(30);
    forward();
  }
  scale(40);
  scale_by_40();
  return 0;
}
