// picolibc locks a file for one character at a time, and the console not at all. For a program that several harts run,
// the linker's --wrap leads these calls here, which makes each of them whole. The rest of stdio is built on them.
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "host_lock.h"

// A program may wrap them itself.
#define WRAPPER __attribute__((weak, used))

// The streams behind sprintf() and sscanf() belong to one call.
int __file_str_put(char character, FILE* stream);
int __file_str_get(FILE* stream);
static bool is_shared(const FILE* stream) { return stream->put != __file_str_put && stream->get != __file_str_get; }

#define WRAP(type, name, parameters, arguments, locks) \
  type __real_##name parameters;                       \
  WRAPPER type __wrap_##name parameters {              \
    LOCK_UNTIL_RETURN_IF(locks);                       \
    return __real_##name arguments;                    \
  }

// clang-format off
WRAP(int, vfprintf, (FILE* stream, const char* format, va_list list), (stream, format, list), is_shared(stream))
WRAP(int, vfscanf, (FILE* stream, const char* format, va_list list), (stream, format, list), is_shared(stream))
WRAP(int, puts, (const char* text), (text), true)
WRAP(int, fputs, (const char* text, FILE* stream), (text, stream), true)
WRAP(int, fputc, (int character, FILE* stream), (character, stream), true)
WRAP(int, putc, (int character, FILE* stream), (character, stream), true)
WRAP(size_t, fwrite, (const void* from, size_t size, size_t count, FILE* stream), (from, size, count, stream), true)
WRAP(char*, fgets, (char* to, int size, FILE* stream), (to, size, stream), true)
WRAP(size_t, fread, (void* to, size_t size, size_t count, FILE* stream), (to, size, count, stream), true)
WRAP(void, perror, (const char* text), (text), true)
WRAP(void*, sbrk, (ptrdiff_t bytes), (bytes), true)
// clang-format on

_Noreturn void __real_exit(int code);

// The first hart to come runs the handlers and destructors. A later one ends the run at once if it has failed.
WRAPPER _Noreturn void __wrap_exit(int code) {
  static atomic_uint exiting;
  static _Thread_local bool is_first;
  if (atomic_exchange(&exiting, 1) == 0) is_first = true;
  if (is_first) __real_exit(code);
  if (code != 0) _exit(code);
  vp_give_up_lock();
  for (;;) __asm__ volatile("wfi");
}

// It runs last, so that the run does not end in the middle of another hart's printf().
__attribute__((destructor(101))) static void silence_other_harts(void) { __LIBC_LOCK(); }
