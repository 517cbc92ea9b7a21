// The C library's lock, for the SDK's own parts of that library.
#ifndef VP_HOST_LOCK_H_
#define VP_HOST_LOCK_H_

#include <stdbool.h>
#include <sys/lock.h>

static inline bool lock_if(bool wanted) {
  if (wanted) __LIBC_LOCK();
  return wanted;
}

static inline void unlock_if(const bool* locked) {
  if (*locked) __LIBC_UNLOCK();
}

#define LOCK_UNTIL_RETURN_IF(wanted) __attribute__((cleanup(unlock_if), unused)) const bool locked = lock_if(wanted)

#ifdef VP_ONE_HART
#define LOCK_UNTIL_RETURN()
#else
#define LOCK_UNTIL_RETURN() LOCK_UNTIL_RETURN_IF(true)
#endif

// However often this hart has taken it.
void vp_give_up_lock(void);

#endif  // VP_HOST_LOCK_H_
