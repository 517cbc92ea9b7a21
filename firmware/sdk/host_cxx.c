// What compiled C++ expects of its library. It is in C, under the Itanium ABI's names, so that one set of flags builds
// the whole SDK. A program may replace any of it.
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define REPLACEABLE __attribute__((weak, used))

static _Noreturn void fail(const char* why) {
  fputs(why, stderr);
  abort();
}

static void* or_fail(void* memory) {
  if (memory == NULL) fail("operator new: the heap is full; coreN.heap_bytes sets its size\n");
  return memory;
}

// operator new: plain, aligned and nothrow, each also for arrays.
REPLACEABLE void* _Znwm(size_t bytes) { return or_fail(malloc(bytes)); }
REPLACEABLE void* _Znam(size_t bytes) { return _Znwm(bytes); }
REPLACEABLE void* _ZnwmSt11align_val_t(size_t bytes, size_t align) { return or_fail(aligned_alloc(align, bytes)); }
REPLACEABLE void* _ZnamSt11align_val_t(size_t bytes, size_t align) { return _ZnwmSt11align_val_t(bytes, align); }
REPLACEABLE void* _ZnwmRKSt9nothrow_t(size_t bytes) { return malloc(bytes); }
REPLACEABLE void* _ZnamRKSt9nothrow_t(size_t bytes) { return _ZnwmRKSt9nothrow_t(bytes); }

// operator delete: plain, sized, aligned and both, each also for arrays. The further arguments are not needed.
REPLACEABLE void _ZdlPv(void* memory) { free(memory); }
REPLACEABLE void _ZdaPv(void* memory) { _ZdlPv(memory); }
REPLACEABLE void _ZdlPvm(void* memory) { _ZdlPv(memory); }
REPLACEABLE void _ZdaPvm(void* memory) { _ZdaPv(memory); }
REPLACEABLE void _ZdlPvSt11align_val_t(void* memory) { free(memory); }
REPLACEABLE void _ZdaPvSt11align_val_t(void* memory) { free(memory); }
REPLACEABLE void _ZdlPvmSt11align_val_t(void* memory) { free(memory); }
REPLACEABLE void _ZdaPvmSt11align_val_t(void* memory) { free(memory); }

REPLACEABLE void __cxa_pure_virtual(void) { fail("a pure virtual function was called\n"); }

// Of a static variable in a function. Compiled code tests the first byte itself.
struct Guard {
  atomic_uint is_constructed;
  atomic_uint is_claimed;
};

REPLACEABLE int __cxa_guard_acquire(struct Guard* guard) {
#ifdef __riscv_atomic
  if (atomic_exchange(&guard->is_claimed, 1) == 0) return 1;
  while (atomic_load(&guard->is_constructed) == 0) {
  }
#endif
  return atomic_load(&guard->is_constructed) == 0;
}

REPLACEABLE void __cxa_guard_release(struct Guard* guard) { atomic_store(&guard->is_constructed, 1); }
