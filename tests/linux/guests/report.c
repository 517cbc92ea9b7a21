// Says where it runs, and prints the first line of each file that it is given.
#define _GNU_SOURCE
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <vp/parameter.h>

VP_PARAMETER(answer) = 1;

int main(int count, char** arguments) {
  volatile double two = 2;
  printf("cpu %d, answer %u, root of 2 %f\n", sched_getcpu(), vp_param_answer, sqrt(two));
  for (int index = 1; index < count; ++index) {
    char line[80] = "none\n";
    FILE* const file = fopen(arguments[index], "r");
    if (file != NULL && fgets(line, sizeof line, file) == NULL) return 1;
    printf("[%s] %s", arguments[index], line);
  }
  return 0;
}
