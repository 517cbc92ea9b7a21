// Lets picolibc's fopen() and the POSIX calls read the input files, which lie in memory, and write others through HTIF.
// A call of any further library function would change the order in which the library is linked, and so all cycles.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vp/inputs.h>

#include "host_lock.h"
#include "htif_calls.h"

#define FIRST_DESCRIPTOR 3
#define MAX_OPEN 16
// Added to the host's descriptors.
#define ON_HOST (FIRST_DESCRIPTOR + MAX_OPEN)

extern const struct VpInputs vp_inputs;
extern volatile uint64_t tohost;
// In a section of its own, so that only a program that calls the host has it.
__attribute__((weak, used, section(".bss.fromhost"))) volatile uint64_t fromhost;

static struct OpenFile {
  const struct VpInputFile* file;
  uint64_t position;
} open_files[MAX_OPEN];

static int fail(int error) {
  errno = error;
  return -1;
}

// `words` are the call's number and its arguments.
static long call_host(volatile uint64_t words[VP_HTIF_WORDS]) {
#ifdef VP_MARK_HOOK  // In an exported bundle, where nobody would answer.
  return fail(ENOENT);
#endif
  LOCK_UNTIL_RETURN();
  __sync_synchronize();
  tohost = (uintptr_t)words;
  while (fromhost == 0) {
  }
  fromhost = 0;
  __sync_synchronize();
  const long result = (long)words[0];
  return result < 0 ? fail((int)-result) : result;
}

#define CALL_HOST(...) call_host((volatile uint64_t[VP_HTIF_WORDS]){__VA_ARGS__})

static size_t size_of(const volatile char* text) {
  size_t size = 1;
  while (*text++ != '\0') ++size;
  return size;
}

// As the host takes a path: a folder, which it ignores, the text and its size.
#define PATH(text) 0, (uintptr_t)(text), size_of(text)

static int open_on_host(const char* path, int flags) {
  const int host_flags = (flags & O_ACCMODE) | ((flags & O_CREAT) != 0 ? VP_HTIF_CREATE : 0) |
                         ((flags & O_EXCL) != 0 ? VP_HTIF_EXCLUSIVE : 0) |
                         ((flags & O_TRUNC) != 0 ? VP_HTIF_TRUNCATE : 0) |
                         ((flags & O_APPEND) != 0 ? VP_HTIF_APPEND : 0);
  const int descriptor = (int)CALL_HOST(VP_HTIF_OPENAT, PATH(path), host_flags);
  return descriptor < 0 ? descriptor : ON_HOST + descriptor;
}

static struct OpenFile* find_open(int descriptor) {
  const unsigned index = (unsigned)descriptor - FIRST_DESCRIPTOR;
  return index < MAX_OPEN && open_files[index].file != NULL ? &open_files[index] : NULL;
}

// A file is known by its name alone, whatever folder the program puts in front.
static const struct VpInputFile* find_file(const char* path) {
  const char* const slash = strrchr(path, '/');
  const struct VpInputFile* const files = (const struct VpInputFile*)vp_inputs.files;
  for (uint64_t index = 0; index < vp_inputs.file_count; ++index) {
    if (strcmp((const char*)files[index].name, slash != NULL ? slash + 1 : path) == 0) return &files[index];
  }
  return NULL;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.

__attribute__((weak)) int open(const char* path, int flags, ...) {
  const struct VpInputFile* const file = find_file(path);
  if (file == NULL || (flags & O_ACCMODE) != O_RDONLY) return open_on_host(path, flags);
  LOCK_UNTIL_RETURN();
  for (int index = 0; index < MAX_OPEN; ++index) {
    if (open_files[index].file != NULL) continue;
    open_files[index] = (struct OpenFile){file, 0};
    return FIRST_DESCRIPTOR + index;
  }
  return fail(EMFILE);
}

__attribute__((weak)) int close(int descriptor) {
  if (descriptor >= ON_HOST) return (int)CALL_HOST(VP_HTIF_CLOSE, descriptor - ON_HOST);
  LOCK_UNTIL_RETURN();
  struct OpenFile* const opened = find_open(descriptor);
  if (opened == NULL) return fail(EBADF);
  opened->file = NULL;
  return 0;
}

__attribute__((weak)) ssize_t read(int descriptor, void* buffer, size_t count) {
  if (descriptor >= ON_HOST) return CALL_HOST(VP_HTIF_READ, descriptor - ON_HOST, (uintptr_t)buffer, count);
#ifdef VP_CONSOLE_INPUT
  if (descriptor == STDIN_FILENO) return (ssize_t)fread(buffer, 1, count != 0, stdin);
#endif
  LOCK_UNTIL_RETURN();
  struct OpenFile* const opened = find_open(descriptor);
  if (opened == NULL) return descriptor == STDIN_FILENO ? 0 : fail(EBADF);
  const uint64_t left = opened->position < opened->file->size ? opened->file->size - opened->position : 0;
  if (count > left) count = left;
  memcpy(buffer, (const char*)opened->file->bytes + opened->position, count);
  opened->position += count;
  return (ssize_t)count;
}

__attribute__((weak)) ssize_t write(int descriptor, const void* buffer, size_t count) {
  if (descriptor >= ON_HOST) return CALL_HOST(VP_HTIF_WRITE, descriptor - ON_HOST, (uintptr_t)buffer, count);
  if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO) return fail(EBADF);
  return (ssize_t)fwrite(buffer, 1, count, stdout);
}

__attribute__((weak)) off_t lseek(int descriptor, off_t offset, int whence) {
  if (descriptor >= ON_HOST) return CALL_HOST(VP_HTIF_LSEEK, descriptor - ON_HOST, offset, whence);
  LOCK_UNTIL_RETURN();
  struct OpenFile* const opened = find_open(descriptor);
  if (opened == NULL) return fail(EBADF);
  const off_t origin = whence == SEEK_END   ? (off_t)opened->file->size
                       : whence == SEEK_CUR ? (off_t)opened->position
                                            : 0;
  if (origin + offset < 0) return fail(EINVAL);
  opened->position = origin + offset;
  return origin + offset;
}

static int describe(const struct VpInputFile* file, struct stat* status) {
  *status = (struct stat){.st_mode = S_IFREG | S_IRUSR, .st_size = (off_t)file->size};
  return 0;
}

static int describe_on_host(int descriptor, struct stat* status) {
  struct VpHtifStat on_host;
  if (CALL_HOST(VP_HTIF_FSTAT, descriptor - ON_HOST, (uintptr_t)&on_host) < 0) return -1;
  *status = (struct stat){.st_mode = on_host.mode, .st_size = (off_t)on_host.size};
  return 0;
}

__attribute__((weak)) int stat(const char* restrict path, struct stat* restrict status) {
  const struct VpInputFile* const file = find_file(path);
  if (file != NULL) return describe(file, status);
  const int descriptor = open_on_host(path, O_RDONLY);
  if (descriptor < 0) return descriptor;
  const int result = describe_on_host(descriptor, status);
  CALL_HOST(VP_HTIF_CLOSE, descriptor - ON_HOST);
  return result;
}

__attribute__((weak)) int fstat(int descriptor, struct stat* status) {
  if (descriptor >= ON_HOST) return describe_on_host(descriptor, status);
  const struct OpenFile* const opened = find_open(descriptor);
  return opened != NULL ? describe(opened->file, status) : fail(EBADF);
}

__attribute__((weak)) int unlink(const char* path) { return (int)CALL_HOST(VP_HTIF_UNLINKAT, PATH(path)); }

__attribute__((weak)) int rename(const char* from, const char* to) {
  return (int)CALL_HOST(VP_HTIF_RENAMEAT, PATH(from), PATH(to));
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
