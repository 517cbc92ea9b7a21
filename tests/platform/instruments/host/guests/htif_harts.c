// Each hart reads digits from in.txt into a line that the others are writing, and all watch tohost and fromhost.
#include <stdatomic.h>
#include <vp/host.h>

#include "check.h"
#include "htif.h"

int main(void) {
  static _Alignas(16) volatile char line[8];
  static atomic_uint tickets, turn, done;
  const unsigned hart = vp_hart_id();
  long file = 0;
  for (int round = 0; round < 30; ++round) {
    const unsigned ticket = tickets++;
    while (turn != ticket) line[4 + hart] = (char)(tohost + fromhost);
    if (file == 0) file = htif(56, 0, (long)"in.txt", 7, 0);
    line[hart] = 0;
    CHECK(htif(67, file, (long)&line[hart], 1, round % 10) == 1 && line[hart] == '0' + round % 10);
    ++turn;
  }
  ++done;
  while (done != 4) {
  }
  for (int other = 0; other < 4; ++other) CHECK(line[other] == '9');
  return 0;
}
