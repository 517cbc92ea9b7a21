// The heap: first fit, from a list of free blocks in the order of their addresses. picolibc's clears all that it hands
// out, which takes longer than many a benchmark. Its parts that know a block's layout are all replaced here.
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE  // NOLINT(readability-identifier-naming): for sbrk(), also under -std=c11.
#endif

#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host_lock.h"

// A program may bring its own.
#define REPLACEABLE __attribute__((weak, used))
#define ALIGNMENT 16
#define LARGEST (SIZE_MAX / 4)

// It stands in front of the block's memory.
typedef struct Block {
  size_t bytes;        // With this header.
  struct Block* next;  // Only while it is free.
} Block;

static Block* free_blocks;
static size_t arena_bytes;

static size_t round_up(size_t value, size_t step) { return (value + step - 1) & -step; }
static Block* end_of(Block* block) { return (Block*)((char*)block + block->bytes); }

static Block* block_of(void* memory) {
  __asm__("" : "+r"(memory));  // The compiler believes that nothing lies in front of what malloc() returns.
  return (Block*)memory - 1;
}

static void* fail(int error) {
  errno = error;
  return NULL;
}

// Returns the second part.
static Block* split(Block* block, size_t bytes) {
  Block* const rest = (Block*)((char*)block + bytes);
  *rest = (Block){block->bytes - bytes, block->next};
  block->bytes = bytes;
  return rest;
}

static void join_with_next(Block* block) {
  if (end_of(block) == block->next) *block = (Block){block->bytes + block->next->bytes, block->next->next};
}

static void release(Block* block) {
  Block* before = NULL;
  Block** link = &free_blocks;
  for (; *link != NULL && *link < block; link = &before->next) before = *link;
  block->next = *link;
  *link = block;
  join_with_next(block);
  if (before != NULL) join_with_next(before);
}

// Takes over the block behind it, if that is free.
static void absorb_next(Block* block) {
  Block** link = &free_blocks;
  while (*link != NULL && *link < block) link = &(*link)->next;
  if (*link == NULL || *link != end_of(block)) return;
  block->bytes += (*link)->bytes;
  *link = (*link)->next;
}

// Adds to the heap what `last`, which may be null, lacks of `bytes`.
static bool grow(Block* last, size_t bytes) {
  char* const top = sbrk(0);
  if (last != NULL && (char*)end_of(last) == top) bytes -= last->bytes;
  const size_t gap = -(uintptr_t)top % ALIGNMENT;  // The program may call sbrk() too.
  if (sbrk((ptrdiff_t)(gap + bytes)) == (void*)-1) return false;
  Block* const block = (Block*)(top + gap);
  block->bytes = bytes;
  arena_bytes += bytes;
  release(block);
  return true;
}

static void* allocate(size_t size) {
  if (size > LARGEST) return fail(ENOMEM);
  const size_t bytes = sizeof(Block) + round_up(size, ALIGNMENT);
  for (;;) {
    Block* block = NULL;
    for (Block** link = &free_blocks; *link != NULL; link = &block->next) {
      block = *link;
      if (block->bytes < bytes) continue;
      *link = block->bytes > bytes ? split(block, bytes) : block->next;
      return block + 1;
    }
    if (!grow(block, bytes)) return fail(ENOMEM);
  }
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.

REPLACEABLE void* malloc(size_t size) {
  LOCK_UNTIL_RETURN();
  return allocate(size);
}

REPLACEABLE void free(void* memory) {
  LOCK_UNTIL_RETURN();
  if (memory != NULL) release(block_of(memory));
}

REPLACEABLE void cfree(void* memory) { free(memory); }

REPLACEABLE size_t malloc_usable_size(void* memory) {
  return memory != NULL ? block_of(memory)->bytes - sizeof(Block) : 0;
}

REPLACEABLE void* calloc(size_t count, size_t size) {
  if (__builtin_mul_overflow(count, size, &size)) return fail(ENOMEM);
  void* memory = malloc(size);
  __asm__("" : "+r"(memory));  // Or the compiler would make a call of calloc() of the two.
  return memory != NULL ? memset(memory, 0, size) : NULL;
}

REPLACEABLE void* realloc(void* memory, size_t size) {
  if (memory == NULL) return malloc(size);
  if (size == 0) {
    free(memory);
    return NULL;
  }
  if (size > LARGEST) return fail(ENOMEM);
  LOCK_UNTIL_RETURN();
  Block* const block = block_of(memory);
  const size_t bytes = sizeof(Block) + round_up(size, ALIGNMENT);
  if (bytes > block->bytes) absorb_next(block);
  if (bytes < block->bytes) release(split(block, bytes));
  if (bytes == block->bytes) return memory;
  const size_t more = bytes - block->bytes;
  if (end_of(block) == sbrk(0) && sbrk((ptrdiff_t)more) != (void*)-1) {
    arena_bytes += more;
    block->bytes = bytes;
    return memory;
  }
  void* const moved = allocate(size);
  if (moved == NULL) return NULL;
  memcpy(moved, memory, block->bytes - sizeof(Block));
  release(block);
  return moved;
}

REPLACEABLE void* memalign(size_t alignment, size_t size) {
  if (alignment == 0 || (alignment & (alignment - 1)) != 0) return fail(EINVAL);
  if (size > LARGEST || alignment > LARGEST) return fail(ENOMEM);
  LOCK_UNTIL_RETURN();
  char* const memory = allocate(size + alignment);
  if (memory == NULL) return NULL;
  const size_t gap = -(uintptr_t)memory % alignment;
  if (gap != 0) {
    split(block_of(memory), gap);
    release(block_of(memory));
  }
  return memory + gap;
}

REPLACEABLE void* aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }

REPLACEABLE struct mallinfo mallinfo(void) {
  LOCK_UNTIL_RETURN();
  struct mallinfo info = {.arena = arena_bytes};
  for (const Block* block = free_blocks; block != NULL; block = block->next) {
    ++info.ordblks;
    info.fordblks += block->bytes;
  }
  info.uordblks = info.arena - info.fordblks;
  return info;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
