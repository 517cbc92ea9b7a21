// What a built-in program has under Linux in place of process.c and the C library's start-up code. With those it would
// have half a megabyte, and take over ten million cycles more to install and start.
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <vp/host.h>

#include "../host/warm_up.h"
#include "../linux/job.h"
#include "../linux/layout.h"

#define INIT_PID 1
#define PAGE_BYTES 4096

extern char __DATA_BEGIN__[], _end[];
int main(void);

static volatile struct VpJob* job;

static long call(long number, const long arguments[6]) {
  register long a0 __asm__("a0") = arguments[0];
  register long a1 __asm__("a1") = arguments[1];
  register long a2 __asm__("a2") = arguments[2];
  register long a3 __asm__("a3") = arguments[3];
  register long a4 __asm__("a4") = arguments[4];
  register long a5 __asm__("a5") = arguments[5];
  register long a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a7) : "memory");
  return a0;
}
#define CALL(name, ...) call(SYS_##name, (const long[6]){__VA_ARGS__})

static long checked(long result) {
  static const char message[] = "the program cannot get its memory, or is not root\n";
  if (result >= 0) return result;
  CALL(write, STDERR_FILENO, (long)message, sizeof message - 1);
  return CALL(exit_group, 1);
}

unsigned vp_hart_id(void) {
  unsigned cpu = 0;
  CALL(getcpu, (long)&cpu);
  return cpu;
}

void vp_mark_region(uint32_t inside) { job->measure = inside; }

void say_warm(void) {
  job->is_warm[vp_hart_id()] = 1;
  CALL(kill, INIT_PID, SIGUSR1);
}

__attribute__((used)) static void run(void) {
  // So that no page fault falls into the measured region, and no buffer is the kernel's one page of zeros.
  const long first = (long)__DATA_BEGIN__ / PAGE_BYTES * PAGE_BYTES;
  checked(CALL(madvise, first, (long)_end - first, MADV_POPULATE_WRITE));
  const long memory = checked(CALL(openat, AT_FDCWD, (long)"/dev/mem", O_RDWR));
  job = (struct VpJob*)checked(CALL(mmap, 0, sizeof *job, PROT_READ | PROT_WRITE, MAP_SHARED, memory, VP_LINUX_JOB));
  const int code = main();
  job->process_ends = 1;
  CALL(exit_group, code);
}

__asm__(
    ".pushsection .text\n"
    ".globl _start\n"
    "_start:\n"
    ".option push\n"
    ".option norelax\n"
    "lla gp, __global_pointer$\n"
    ".option pop\n"
    "tail run\n"
    ".popsection");
