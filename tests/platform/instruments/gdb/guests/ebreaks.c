// Both encodings of ebreak, for a hart or the PE.

volatile int passed;

int main(void) {
  __asm__ volatile(".option push\n.option norvc\nebreak\n.option pop");
  passed = 1;
  __asm__ volatile("c.ebreak");
  passed = 2;
  return passed - 2;
}
