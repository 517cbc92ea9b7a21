// For the SDK and for picolibc's semihosting. in.txt is listed, and secret.txt is not.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "check.h"

static int put(const char* path, const char* mode, const char* text) {
  FILE* const file = fopen(path, mode);
  return file != NULL && fprintf(file, "%s", text) > 0 && fclose(file) == 0;
}

static int holds(const char* path, const char* text) {
  char found[16] = "";
  FILE* const file = fopen(path, "r");
  return file != NULL && fread(found, 1, sizeof found, file) > 0 && fclose(file) == 0 && strcmp(found, text) == 0;
}

int main(int argc, char** argv) {
  CHECK(argc == 2 && holds("data/in.txt", "0123456789"));
  CHECK(fopen("secret.txt", "r") == NULL && errno == ENOENT && fopen(argv[1], "r") == NULL);
  CHECK(remove(argv[1]) != 0 && remove("in.txt") != 0 && !put("in.txt", "a", "x"));
  CHECK(put("../../my log.txt", "w", "one ") && put("../../my log.txt", "a", "two") && holds("my log.txt", "one two"));
  CHECK(put(argv[1], "w", "mine") && put("link.txt", "w", "no link"));
  CHECK(!put("console.txt", "w", "x") && !put(".vp-result", "w", "x") && !put("..", "w", "x"));
  CHECK(put("gone", "w", "x") && remove("gone") == 0);
  puts("hello");
  return 0;
}
