// Seeded calls of the heap's functions. Each block holds its own number, which an overlap would overwrite.
#include <assert.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define SLOTS 16

static volatile size_t too_many = SIZE_MAX - 8;

static void expect_filled(const volatile char* block, size_t size, int value) {
  for (size_t index = 0; index < size; ++index) assert(block[index] == value);
}

int main(void) {
  char* blocks[SLOTS] = {0};
  size_t sizes[SLOTS] = {0};
  for (int step = 0; step < 300; ++step) {
    const int slot = rand() % SLOTS;
    const int kind = rand() % 4;
    const size_t size = 1 + rand() % 100;
    const size_t alignment = kind == 3 ? 128 : 16;
    expect_filled(blocks[slot], sizes[slot], slot + 1);
    if (kind == 0) {
      blocks[slot] = realloc(blocks[slot], size);
      expect_filled(blocks[slot], size < sizes[slot] ? size : sizes[slot], slot + 1);
    } else {
      free(blocks[slot]);
      blocks[slot] = kind == 1 ? malloc(size) : kind == 2 ? calloc(size, 1) : aligned_alloc(alignment, size);
      if (kind == 2) expect_filled(blocks[slot], size, 0);
    }
    const volatile uintptr_t address = (uintptr_t)blocks[slot];
    assert(address % alignment == 0 && malloc_usable_size(blocks[slot]) >= size);
    memset(blocks[slot], slot + 1, sizes[slot] = size);
  }
  for (int slot = 0; slot < SLOTS; ++slot) free(blocks[slot]);
  const struct mallinfo info = mallinfo();
  assert(info.uordblks == 0 && info.ordblks == 1 && info.arena < 8000);
  void* volatile refused[] = {malloc(too_many), calloc(too_many / 2, 4), malloc(64 << 20)};
  return refused[0] != NULL || refused[1] != NULL || refused[2] != NULL;
}
