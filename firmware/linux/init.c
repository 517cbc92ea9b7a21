// The first process: installs the files of the run's job, runs its scripts, and ends the run with their exit code.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>
#include <vp/regs.h>

#include "job.h"
#include "layout.h"

#define SHELL "/bin/sh"

static volatile struct VpJob* job;

static _Noreturn void end_run(int code) {
  tcdrain(STDOUT_FILENO);
  if (job != NULL) job->tohost = (uint64_t)code << 1 | 1;
  // Without a job, the kernel's panic ends the run.
  _exit(code);
}

static void require(bool succeeded, const char* what) {
  if (succeeded) return;
  fprintf(stderr, "init: %s: %s\n", what, strerror(errno));
  end_run(1);
}

static void set_up(void) {
  require(mount("dev", "/dev", "devtmpfs", 0, NULL) == 0, "/dev");
  require(mount("proc", "/proc", "proc", 0, NULL) == 0, "/proc");
  require(mount("sys", "/sys", "sysfs", 0, NULL) == 0, "/sys");
  // A kernel of the user's own may lack it.
  mount("tracing", "/sys/kernel/tracing", "tracefs", 0, NULL);
  setenv("PATH", "/usr/bin:/bin", 1);
  setenv("HOME", "/root", 1);
  require(chdir("/root") == 0, "/root");

  // The host's terminal makes its own line ends, and console.txt is a text file.
  struct termios console;
  require(tcgetattr(STDOUT_FILENO, &console) == 0, "the console");
  console.c_oflag &= ~ONLCR;
  require(tcsetattr(STDOUT_FILENO, TCSANOW, &console) == 0, "the console");

  const int memory = open("/dev/mem", O_RDWR | O_CLOEXEC);
  void* const mapped = mmap(NULL, VP_LINUX_JOB_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, memory, VP_LINUX_JOB);
  require(mapped != MAP_FAILED, "/dev/mem");
  madvise(mapped, VP_LINUX_JOB_BYTES, MADV_DONTFORK);  // To copy its page tables takes millions of cycles.
  job = mapped;
  setenv(VP_JOB_VARIABLE, "1", 1);
}

// When a page of code is first mapped, the kernel flushes every core's instruction cache, in 50,000 cycles. This spares
// each run that for the programs with which it begins.
static void map_once(const char* program) {
  const int file = open(program, O_RDONLY);
  const off_t bytes = lseek(file, 0, SEEK_END);
  munmap(mmap(NULL, bytes, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_POPULATE, file, 0), bytes);
  close(file);
}

static void install(const struct VpJobFile* file) {
  const char* const start = (const char*)job;
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s", start + file->path);
  for (char* slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, 0755);
    *slash = '/';
  }
  const int descriptor = open(path, O_WRONLY | O_CREAT, 0755);
  require(descriptor >= 0 && write(descriptor, start + file->data, file->bytes) == file->bytes, path);
  close(descriptor);
}

// With no script, the shell is interactive.
static pid_t start_shell(const char* script, int core) {
  const bool lacks_input = script != NULL && job->has_input == 0;  // A child cannot see the job.
  const pid_t child = fork();
  require(child >= 0, "fork");
  if (child != 0) return child;
  if (core >= 0) {
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(core, &only);
    if (sched_setaffinity(0, sizeof only, &only) != 0) {
      fprintf(stderr, "init: the kernel has no CPU %d\n", core);
      _exit(1);
    }
  }
  // A session's first terminal becomes its own, so that Ctrl-C reaches the shell's commands.
  if (script == NULL && setsid() >= 0) close(open("/dev/ttyS0", O_RDWR));
  if (lacks_input && close(STDIN_FILENO) == 0) open("/dev/null", O_RDONLY);
  execl(SHELL, "sh", script, NULL);
  perror("init: " SHELL);
  _exit(1);
}

// As a shell gives it.
static int code_of(int status) { return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status); }

// Orphans come to us too.
static int wait_for(pid_t child) {
  int status = 0;
  while (wait(&status) != child) {
  }
  return code_of(status);
}

static int run_script(const char* script) { return access(script, F_OK) == 0 ? wait_for(start_shell(script, -1)) : 0; }

static pid_t children[VP_MAX_CORES];

static void start_cores(uint32_t cores) {
  for (int core = 0; core < VP_MAX_CORES; ++core) {
    if ((cores >> core & 1) == 0) continue;
    char script[sizeof VP_JOB_CORE_SCRIPT + 1];
    snprintf(script, sizeof script, VP_JOB_CORE_SCRIPT "%d", core);
    children[core] = start_shell(script, core);
  }
}

// If the child was a core's script, this takes the core from `cores` and returns the script's code.
static int note_end(pid_t child, int status, uint32_t* cores) {
  for (int core = 0; core < VP_MAX_CORES; ++core) {
    if (children[core] != child) continue;
    *cores &= ~(1U << core);
    job->ended_core = core;
    if (status == 0) continue;
    fprintf(stderr, "init: core %d's commands failed with code %d%s%s\n", core, code_of(status),
            WIFSIGNALED(status) ? ": " : "", WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
    return code_of(status);
  }
  return 0;
}

// Takes children that have ended, until `cores` is empty or one has failed.
static int reap(uint32_t* cores, int options) {
  int code = 0;
  int status = 0;
  for (pid_t child = 0; *cores != 0 && code == 0 && (child = waitpid(-1, &status, options)) > 0;)
    code = note_end(child, status, cores);
  return code;
}

static int warm_up(void) {
  sigset_t news;
  sigemptyset(&news);
  sigaddset(&news, SIGUSR1);
  sigaddset(&news, SIGCHLD);
  start_cores(job->stressors);
  // Only now, since children inherit the mask. What happens before shows in the flags, or in waitpid.
  sigprocmask(SIG_BLOCK, &news, NULL);
  int code = 0;
  for (uint32_t cold = job->stressors;; sigwaitinfo(&news, NULL)) {
    code = reap(&cold, WNOHANG);
    for (int core = 0; core < VP_MAX_CORES; ++core) cold &= ~(job->is_warm[core] << core);
    if (cold == 0 || code != 0) break;
  }
  sigprocmask(SIG_UNBLOCK, &news, NULL);
  return code;
}

// Returns once those in the foreground have ended, or any has failed.
static int run_cores(void) {
  int code = warm_up();
  if (code == 0) start_cores((job->foreground | job->background) & ~job->stressors);
  // With only programs that never end, the cycle limit ends the run.
  uint32_t awaited = job->foreground != 0 || job->has_shell != 0 ? job->foreground : job->background;
  return code != 0 ? code : reap(&awaited, 0);
}

int main(void) {
  set_up();
  map_once(SHELL);
  map_once("/bin/apmu");
  tcdrain(STDOUT_FILENO);
  // The booted state is saved here. It has no job yet, so this waits for the run that restores it.
  job->booted = 1;
  while (job->is_loaded == 0) {
  }

  const struct VpJobFile* const files = (const struct VpJobFile*)(job + 1);
  for (uint32_t index = 0; index < job->files; ++index) install(&files[index]);
  int code = run_script(VP_JOB_START_SCRIPT);
  if (code == 0) code = run_cores();
  const int finish_code = run_script(VP_JOB_FINISH_SCRIPT);
  if (code == 0) code = finish_code;
  const int shell_code = job->has_shell != 0 ? wait_for(start_shell(NULL, -1)) : 0;
  end_run(code != 0 ? code : shell_code);
}
