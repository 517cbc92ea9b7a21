// No two harts get the same memory, or the same open file. argv[1] holds the digits in order.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harts.h"

#define BLOCKS 12

int main(int argc, char** argv) {
  const int mark = 1 + (int)vp_hart_id();
  char* blocks[BLOCKS];
  meet();
  for (int block = 0; block < BLOCKS; ++block) {
    free(malloc(24));
    blocks[block] = memset(realloc(malloc(8), 40), mark, 40);
  }
  meet();
  for (int block = 0; block < BLOCKS; ++block) {
    if (blocks[block][0] != mark || blocks[block][39] != mark) return 1;
  }
  FILE* const file = fopen(argv[argc - 1], "r");
  if (file == NULL || fseek(file, mark, SEEK_SET) != 0) return 2;
  meet();
  if (fgetc(file) != '0' + mark || fclose(file) != 0) return 3;
  meet();
  return 0;
}
