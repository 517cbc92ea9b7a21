// Floating point and 128-bit division in software: long chains of shifts, multiplications and carries.
#include <math.h>

static volatile double step = 0.37;

int main(void) {
  int wrong = 0;
  unsigned __int128 wide = 1;
  for (int index = 1; index <= 4; ++index) {
    const double x = index * step;
    wrong += fabs(sin(x) * sin(x) + cos(x) * cos(x) - 1) > 1e-12;
    wrong += fabsf(sqrtf((float)exp(2 * log(x))) - (float)x) > 1e-5F;
    wide = wide * 0x9E3779B97F4A7C15 + index;
    const volatile unsigned __int128 divisor = (wide >> 17 * index) + 3;
    wrong += wide / divisor * divisor + wide % divisor != wide;
  }
  return wrong;
}
