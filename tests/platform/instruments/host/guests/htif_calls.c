// in.txt holds the digits in order.
#include <errno.h>
#include <string.h>

#include "check.h"
#include "htif.h"

int main(void) {
  static long buffer[32];
  char* const text = (char*)buffer;
  const long at = (long)buffer;
  CHECK(htif(64, 1, (long)"result 42\n", 10, 0) == 10 && tohost == 0);
  CHECK(htif(2011, at, 8, 0, 0) == -ENOMEM && htif(2011, at, sizeof buffer, 0, 0) == 0);
  CHECK(buffer[0] == 2 && strcmp((char*)buffer[2], "one word") == 0 && buffer[3] == 0);

  const long in = htif(56, -100, (long)"in.txt", 7, 0);
  CHECK(htif(63, in, 0x40000000, 4, 0) == -EFAULT && htif(63, in, at, 2, 0) == 2);
  CHECK(htif(67, in, at + 2, 1, 7) == 1 && htif(63, in, at + 3, -1, 0) == 8 && memcmp(text, "01723456789", 11) == 0);
  CHECK(htif(64, in, at, 1, 0) == -EBADF && htif(62, in, -11, 2, 0) == -EINVAL && htif(62, in, -3, 2, 0) == 7);
  CHECK(htif(80, in, at, 0, 0) == 0 && buffer[6] == 10);
  CHECK(htif(57, in, 0, 0, 0) == 0);
  CHECK(htif(57, in, 0, 0, 0) == -EBADF);

  const long out = htif(56, -100, (long)"out.txt", 8, 0x241);
  CHECK(htif(64, out, (long)"abc", 3, 0) == 3 && htif(68, out, (long)"X", 1, 1) == 1);
  CHECK(htif(68, out, at, 1, 64 << 20) == -ENOSPC && htif(68, out, at, 2, -1) == -ENOSPC);
  CHECK(htif(64, out, at, -1, 0) == -EFAULT && htif(64, 1, 0, 1, 0) == -EFAULT);
  CHECK(htif(56, -100, at, -1, 0) == -EINVAL);
  htif(93, 0, 0, 0, 0);
  return 1;
}
