// All harts write at once to a stream of the program's own, which takes no lock itself.
#include <stdio.h>

#include "harts.h"

static char text[100];
static volatile int length;

static int put(char character, FILE* stream) {
  (void)stream;
  text[length++] = character;
  return character;
}

int main(void) {
  static struct __file stream = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
  meet();
  (void)fprintf(&stream, "%s\n", "whole");
  meet();
  if (vp_hart_id() == 0) (void)fputs(text, stdout);
  return 0;
}
