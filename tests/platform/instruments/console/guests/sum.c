// Adds the numbers on standard input, which the SDK reads by polling.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  long sum = 0;
  printf("ready>");
  for (char line[32]; fgets(line, sizeof line, stdin) != NULL;) sum += strtol(line, NULL, 10);
  printf("sum %ld\n", sum);
  return 0;
}
