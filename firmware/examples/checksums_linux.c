// An ordinary program for Linux, with a function to profile: the Adler-32 checksum of one block after another.
#include <stdint.h>
#include <stdio.h>
#include <time.h>

#define BLOCKS 100
#define BLOCK_BYTES 512

static uint8_t blocks[BLOCKS][BLOCK_BYTES];

__attribute__((noipa)) uint32_t checksum(const uint8_t* block) {
  uint32_t low = 1;
  uint32_t high = 0;
  for (int index = 0; index < BLOCK_BYTES; ++index) {
    low += block[index];
    high += low;
  }
  return high % 65521 << 16 | low % 65521;
}

__attribute__((noipa)) uint32_t check_all(void) {
  uint32_t all = 0;
  for (int block = 0; block < BLOCKS; ++block) all ^= checksum(blocks[block]);
  return all;
}

// A tick of the kernel costs as much as several calls, so runs compare better if each meets its ticks at the same
// points.
static void sleep_until_round_time(void) {
  enum { TICK_NANOSECONDS = 10000000, SECOND_NANOSECONDS = 1000000000 };
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  const long round = (time.tv_nsec / TICK_NANOSECONDS + 2) * TICK_NANOSECONDS;
  time.tv_sec += round / SECOND_NANOSECONDS;
  time.tv_nsec = round % SECOND_NANOSECONDS;
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL);
}

int main(void) {
  for (int block = 0; block < BLOCKS; ++block) {
    for (int index = 0; index < BLOCK_BYTES; ++index) blocks[block][index] = block * index;
  }
  sleep_until_round_time();
  printf("%08x\n", check_all());
  return 0;
}
