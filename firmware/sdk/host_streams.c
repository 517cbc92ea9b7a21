// picolibc keeps no list of its streams, so its exit() would lose what is still in their buffers. The linker's --wrap
// leads here the calls that make and end them.
#include <stdio.h>

#include "host_lock.h"

// As many as the SDK and the host have descriptors.
#define MAX_STREAMS 80

static FILE* streams[MAX_STREAMS];
static unsigned stream_count;

FILE* __real_fdopen(int descriptor, const char* mode);
int __real_fclose(FILE* stream);

__attribute__((weak, used)) FILE* __wrap_fdopen(int descriptor, const char* mode) {
  LOCK_UNTIL_RETURN();
  FILE* const stream = __real_fdopen(descriptor, mode);
  if (stream != NULL && stream_count < MAX_STREAMS) streams[stream_count++] = stream;
  return stream;
}

__attribute__((weak, used)) int __wrap_fclose(FILE* stream) {
  LOCK_UNTIL_RETURN();
  for (unsigned index = 0; index < stream_count; ++index) {
    if (streams[index] == stream) streams[index] = streams[--stream_count];
  }
  return __real_fclose(stream);
}

// After the program's own handlers and destructors.
__attribute__((destructor(101))) static void close_streams(void) {
#ifndef VP_ONE_HART
  __LIBC_LOCK();  // For good, or another hart could go on with a stream that is gone.
#endif
  while (stream_count != 0) __real_fclose(streams[--stream_count]);
}
