// Sorting, formatting and parsing with the C library: calls through pointers, jump tables and byte loops.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kCount = 24 };

static int by_text(const void* one, const void* other) { return strcmp(one, other); }

int main(void) {
  static char texts[kCount][24];
  long sum = 0;
  for (int index = 0; index < kCount; ++index) {
    const long number = rand() - RAND_MAX / 2;
    snprintf(texts[index], sizeof texts[index], index % 2 != 0 ? "%ld" : "%+14ld", number);
    sum += number;
  }
  qsort(texts, kCount, sizeof texts[0], by_text);
  for (int index = 0; index < kCount; ++index) sum -= strtol(texts[index], NULL, 10);
  return sum != 0;
}
