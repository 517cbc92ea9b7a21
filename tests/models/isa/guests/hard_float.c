// Each rounding mode, on the compiler's own choice of instructions and on the maths library. Every result and its flags
// pass through registers, where the test sees them.
#include <float.h>
#include <math.h>
#include <stdint.h>

static const volatile double values[] = {1.0 / 3, -2.5, 0.0, DBL_MAX, DBL_MIN, FLT_MIN, -2147483648.5, INFINITY, NAN};
enum { COUNT = sizeof values / sizeof *values, MODES = 5 };

static volatile double double_sink;
static volatile float float_sink;
static volatile uint64_t integer_sink;

static void take_flags(void) {
  unsigned long flags;
  __asm__ volatile("csrrw %0, fflags, zero" : "=r"(flags) : : "memory");
}
#define KEEP(sink, value) ((sink) = (value), take_flags())

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the names.
#define OPERATE(name, type, sink, suffix)                      \
  static __attribute__((noinline)) void name(type x, type y) { \
    KEEP(sink, x + y);                                         \
    KEEP(sink, x - y);                                         \
    KEEP(sink, x* y);                                          \
    KEEP(sink, x / y);                                         \
    KEEP(sink, sqrt##suffix(x));                               \
    KEEP(sink, fma##suffix(x, y, x));                          \
    KEEP(sink, fma##suffix(-x, y, -y));                        \
    KEEP(sink, fmin##suffix(x, y));                            \
    KEEP(sink, copysign##suffix(x, -y));                       \
    KEEP(integer_sink, (x < y) + (x == y));                    \
    KEEP(integer_sink, (uint32_t)x);                           \
    KEEP(integer_sink, lrint##suffix(x));                      \
    KEEP(sink, (type)(int64_t)~integer_sink);                  \
  }
// NOLINTEND(bugprone-macro-parentheses)
OPERATE(on_doubles, double, double_sink, )
OPERATE(on_floats, float, float_sink, f)

int main(void) {
  for (unsigned long mode = 0; mode < MODES; ++mode) {
    __asm__ volatile("csrw frm, %0" : : "r"(mode) : "memory");
    for (unsigned index = 0; index < COUNT; ++index) {
      const unsigned other = (index + mode) % COUNT;
      on_doubles(values[index], values[other]);
      on_floats((float)values[index], (float)values[other]);
    }
    KEEP(double_sink, sin(values[1] * mode) + pow(values[0], values[1]) + log(values[3]));
    KEEP(float_sink, expf((float)values[1]) + atan2f((float)values[0], (float)mode));
  }
  return 0;
}
