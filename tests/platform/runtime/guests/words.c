// memset and memcpy against loops over bytes, at every alignment and around each length at which their paths change.
#include <string.h>

#define ROOM 48

static _Alignas(8) volatile unsigned char from[ROOM], to[ROOM];
static void* (*volatile set)(void*, int, size_t) = memset;
static void* (*volatile copy)(void*, const void*, size_t) = memcpy;

// Also clears it for the next.
static int holds(size_t start, size_t length, unsigned first, unsigned step) {
  for (size_t index = 0; index < ROOM; ++index) {
    if (to[index] != (index - start < length ? first + step * (index - start) : 0)) return 0;
    to[index] = 0;
  }
  return 1;
}

int main(void) {
  static const size_t lengths[] = {0, 1, 15, 16, 23, 33};
  for (size_t index = 0; index < ROOM; ++index) from[index] = 0x80 + index;
  for (const size_t* length = lengths; length != lengths + 6; ++length) {
    for (size_t start = 0; start < 8; ++start) {
      void* const place = (void*)&to[start];
      if (set(place, -2, *length) != place || !holds(start, *length, 0xFE, 0)) return 1;
      for (size_t source = 0; source < 8; ++source) {
        if (copy(place, (void*)&from[source], *length) != place || !holds(start, *length, 0x80 + source, 1)) return 2;
      }
    }
  }
  return 0;
}
