volatile float divisor = 3;
volatile double result;

static float divide(float dividend) { return dividend / divisor; }

static double scale(double value, float factor) { return value * factor; }

int main(void) {
  result = scale(1.5, divide(1));
  return (int)result;
}
