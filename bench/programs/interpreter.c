// A register machine whose random program is dispatched through a table of functions.
#include "random.h"

enum { kRegisters = 8, kLength = 200, kSteps = 10000 };
static uint64_t registers[kRegisters] = {1, 2, 3, 5, 8, 13, 21, 34};

// Each returns how many instructions to advance by.
static int add(uint64_t* to, uint64_t from) { return *to += from, 1; }
static int multiply(uint64_t* to, uint64_t from) { return *to *= from | 1, 1; }
static int rotate(uint64_t* to, uint64_t from) { return *to = *to << (from & 63) | *to >> (-from & 63), 1; }
static int reduce(uint64_t* to, uint64_t from) { return *to ^= *to % (from >> 8 | 1), 1; }
static int skip_if_less(uint64_t* to, uint64_t from) { return *to < from ? 3 : 1; }
static int (*const operations[])(uint64_t*, uint64_t) = {add, add, multiply, rotate, reduce, skip_if_less};

int main(void) {
  static uint8_t code[kLength][3];
  uint32_t state = 1;
  for (int pc = 0; pc < kLength; ++pc) {
    code[pc][0] = next_random(&state) % (sizeof operations / sizeof *operations);
    code[pc][1] = next_random(&state) % kRegisters;
    code[pc][2] = next_random(&state) % kRegisters;
  }
  for (int step = 0, pc = 0; step < kSteps; ++step) {
    pc += operations[code[pc][0]](&registers[code[pc][1]], registers[code[pc][2]]);
    if (pc >= kLength) pc = 0;
  }
  return 0;
}
