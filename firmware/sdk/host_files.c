// Lets picolibc's fopen() and the POSIX calls read the input files. Nothing can be written but the console.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vp/inputs.h>

#include "host_lock.h"

#define FIRST_DESCRIPTOR 3
#define MAX_OPEN 16

extern const struct VpInputs vp_inputs;

static struct OpenFile {
  const struct VpInputFile* file;
  uint64_t position;
} open_files[MAX_OPEN];

static int fail(int error) {
  errno = error;
  return -1;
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
  if ((flags & O_ACCMODE) != O_RDONLY) return fail(EROFS);
  const struct VpInputFile* const file = find_file(path);
  if (file == NULL) return fail(ENOENT);
  LOCK_UNTIL_RETURN();
  for (int index = 0; index < MAX_OPEN; ++index) {
    if (open_files[index].file != NULL) continue;
    open_files[index] = (struct OpenFile){file, 0};
    return FIRST_DESCRIPTOR + index;
  }
  return fail(EMFILE);
}

__attribute__((weak)) int close(int descriptor) {
  LOCK_UNTIL_RETURN();
  struct OpenFile* const opened = find_open(descriptor);
  if (opened == NULL) return fail(EBADF);
  opened->file = NULL;
  return 0;
}

__attribute__((weak)) ssize_t read(int descriptor, void* buffer, size_t count) {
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
  if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO) return fail(EBADF);
  return (ssize_t)fwrite(buffer, 1, count, stdout);
}

__attribute__((weak)) off_t lseek(int descriptor, off_t offset, int whence) {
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

__attribute__((weak)) int stat(const char* restrict path, struct stat* restrict status) {
  const struct VpInputFile* const file = find_file(path);
  return file != NULL ? describe(file, status) : fail(ENOENT);
}

__attribute__((weak)) int fstat(int descriptor, struct stat* status) {
  const struct OpenFile* const opened = find_open(descriptor);
  return opened != NULL ? describe(opened->file, status) : fail(EBADF);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
