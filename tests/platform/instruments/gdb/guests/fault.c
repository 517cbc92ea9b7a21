// Traps with no handler, two calls deep.

void stumble(int step) {
  if (step == 7) __asm__ volatile("unimp");
}

int main(void) {
  for (int step = 0;; ++step) stumble(step);
}
