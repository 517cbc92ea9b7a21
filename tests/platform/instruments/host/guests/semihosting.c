#include <errno.h>
#include <semihost.h>
#include <time.h>

#include "check.h"

static long microseconds(void) {
  long cycles;
  __asm__ volatile("csrr %0, mcycle" : "=r"(cycles));
  return cycles / 20;
}

int main(void) {
  const int console = sys_semihost_open(":tt", SH_OPEN_W);
  CHECK(sys_semihost_istty(console) == 1 && sys_semihost_write(console, "a", 1) == 0);
  sys_semihost_write0("bc\n");
  CHECK(sys_semihost_feature(SH_EXT_EXIT_EXTENDED) && sys_semihost_iserror(-1) && !sys_semihost_iserror(0));

  char text[8];
  const int file = sys_semihost_open("first", SH_OPEN_W_PLUS);
  CHECK(sys_semihost_write(file, "12345", 5) == 0 && sys_semihost_flen(file) == 5 && sys_semihost_istty(file) == 0);
  CHECK(sys_semihost_seek(file, 3) == 0 && sys_semihost_read(file, text, 8) == 6 && text[0] == '4');
  CHECK(sys_semihost_write(file, NULL, 4) == 4 && sys_semihost_errno() == EFAULT && sys_semihost_close(file) == 0);
  CHECK(sys_semihost_rename("first", "series.json") != 0 && sys_semihost_rename("first", "../second") == 0);

  const long before = microseconds();
  const long now = (long)clock();
  CHECK(before <= now && now <= microseconds() + 1 && sys_semihost_tickfreq() == CLOCKS_PER_SEC);
  CHECK(sys_semihost_time() == 0 && sys_semihost_clock() == 0);
  return 200;
}
