// The whole of an initramfs: its /init.
#include <stdio.h>
#include <sys/reboot.h>
#include <sys/sysinfo.h>
#include <termios.h>
#include <unistd.h>

int main(int count, char** arguments) {
  struct sysinfo system;
  sysinfo(&system);
  printf("own init, %s, %s 100 MiB\n", count > 1 ? arguments[1] : "no argument",
         system.totalram * system.mem_unit < 100 << 20 ? "below" : "above");
  tcdrain(STDOUT_FILENO);
  return reboot(RB_POWER_OFF);
}
