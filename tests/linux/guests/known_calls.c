// Usage: known_calls among | kin | wander | 0 | 1
// Makes known calls. The rivals 0 and 1 make some of them for ever on CPU 0, and `among` fails unless both run in its
// naps. It has no C library, whose pages would take longer to install and to map than all of this takes to run.
#include <asm/unistd.h>
#include <linux/fcntl.h>
#include <linux/mman.h>
#include <linux/signal.h>

#define KEEP __attribute__((noipa))
#define WALKS 12
#define LOADS 40
#define NAPS 3

static char lines[LOADS * 64] = {1};

static inline long call(long number, long first, long second, long third, long fourth, long fifth) {
  register long a0 __asm__("a0") = first;
  register long a1 __asm__("a1") = second;
  register long a2 __asm__("a2") = third;
  register long a3 __asm__("a3") = fourth;
  register long a4 __asm__("a4") = fifth;
  register long a5 __asm__("a5") = 0;
  register long a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a7) : "memory");
  return a0;
}

// None of its loads is near its entry or its return.
KEEP void walk(const volatile char* line) {
  for (int turn = 0; turn < 100; ++turn) __asm__ volatile("nop");
  for (int load = 0; load < LOADS; ++load) (void)line[load * 64];
  for (int turn = 0; turn < 100; ++turn) __asm__ volatile("nop");
}

KEEP long ask_kernel(void) { return call(__NR_getppid, 0, 0, 0, 0, 0); }
KEEP void nap(void) {
  static const long thirty_milliseconds[] = {0, 30000000};
  call(__NR_nanosleep, (long)thirty_milliseconds, 0, 0, 0, 0);
}
KEEP long recurse(long depth) { return (depth == 0 ? ask_kernel() : recurse(depth - 1)) * 3 % 7; }
KEEP long through_pointer(long (*function)(void)) { return function(); }
KEEP int begins_with_addiw(int value) { return value + 1; }
KEEP void in_child(void) { walk(lines); }
KEEP void on_signal(int number) { walk(lines + number % 2); }

KEEP void take_signal(void) {
  static const struct sigaction action = {.sa_handler = on_signal};
  call(__NR_rt_sigaction, SIGUSR1, (long)&action, 0, sizeof action.sa_mask, 0);
  call(__NR_kill, call(__NR_getpid, 0, 0, 0, 0, 0), SIGUSR1, 0, 0, 0);
}

KEEP void move_to(int cpu) {
  const long mask = 1 << cpu;
  call(__NR_sched_setaffinity, 0, sizeof mask, (long)&mask, 0, 0);
}

KEEP _Noreturn void be_rival(volatile long* turns) {
  move_to(0);
  for (;; call(__NR_sched_yield, 0, 0, 0, 0, 0)) {
    walk(lines);
    through_pointer(ask_kernel);
    ++*turns;
  }
}

KEEP int run(char mode) {
  const long file = call(__NR_openat, AT_FDCWD, (long)"/tmp/turns", O_RDWR | O_CREAT, 0600, 0);
  call(__NR_ftruncate, file, 2 * sizeof(long), 0, 0, 0);
  volatile long* const turns = (long*)call(__NR_mmap, 0, 2 * sizeof(long), PROT_READ | PROT_WRITE, MAP_SHARED, file);
  if (mode == '0' || mode == '1') be_rival(&turns[mode - '0']);
  static const long short_while[] = {0, 10000000};
  while (mode == 'a' && (turns[0] == 0 || turns[1] == 0)) call(__NR_nanosleep, (long)short_while, 0, 0, 0, 0);
  const long before[] = {turns[0], turns[1]};

  for (int number = 0; number < WALKS; ++number) {
    walk(lines);
    if (number % (WALKS / NAPS) == 0) nap();
  }
  recurse(4);
  through_pointer(ask_kernel);
  take_signal();
  if (mode == 'k') {
    if (call(__NR_clone, SIGCHLD, 0, 0, 0, 0) == 0) {
      in_child();
      return 0;
    }
    call(__NR_wait4, -1, 0, 0, 0, 0);
  }
  if (mode == 'w') {
    static const char* const words[] = {"echo", "replaced", 0};
    move_to(1);
    call(__NR_execve, (long)"/bin/echo", (long)words, 0, 0, 0);
  }
  return begins_with_addiw(mode == 'a' && (turns[0] == before[0] || turns[1] == before[1])) - 1;
}

KEEP void start(char** stack) { call(__NR_exit, run(stack[2][0]), 0, 0, 0, 0); }
__asm__(".globl _start\n_start: mv a0, sp\n call start");
