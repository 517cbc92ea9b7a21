// What a profiler needs of the vision kernels' functions.
#ifndef VP_KERNEL_H_
#define VP_KERNEL_H_

// Never inlined, cloned or specialised: a profiler must find each under its name.
#if __has_attribute(noipa)
#define KERNEL __attribute__((noipa))
#else
#define KERNEL __attribute__((noinline))
#endif

// Under -finstrument-functions, hooks around each cell would cost more than all the rest.
#define PER_CELL __attribute__((no_instrument_function)) static inline

#endif  // VP_KERNEL_H_
