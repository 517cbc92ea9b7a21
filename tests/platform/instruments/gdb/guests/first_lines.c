volatile int a, b;
int main(void) {
  int first = a = 1;
  b = first + 1;
  return 0;
}
