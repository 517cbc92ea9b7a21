// Formats words, and counts them in a chained hash table on the heap, with the C library.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random.h"

enum { kBuckets = 127, kWords = 600 };
static struct Entry {
  struct Entry* next;
  char* word;
  unsigned count;
} * buckets[kBuckets];

int main(void) {
  uint32_t state = 1;
  for (int index = 0; index < kWords; ++index) {
    char word[24];
    snprintf(word, sizeof word, "word-%x", next_random(&state) % 400);
    unsigned hash = 0;
    for (const char* letter = word; *letter != 0; ++letter) hash = 31 * hash + *letter;
    struct Entry** place = &buckets[hash % kBuckets];
    while (*place != NULL && strcmp((*place)->word, word) != 0) place = &(*place)->next;
    if (*place == NULL) {
      *place = calloc(1, sizeof **place);
      (*place)->word = strdup(word);
    }
    ++(*place)->count;
  }
  return 0;
}
