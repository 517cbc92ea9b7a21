// SPDX-License-Identifier: GPL-2.0-only
// What halt.c and halt_vectors.S share.
#ifndef VP_DRIVER_HALT_H_
#define VP_DRIVER_HALT_H_

// For each hart. The core's stvec needs a multiple of 256.
#define VECTOR_BYTES 512

// The layout of struct Channel.
#define CHANNEL_COUNTER 0
#define CHANNEL_CONTEXT 8
#define CHANNEL_HALTS 16
#define CHANNEL_IS_HALTED 20
#define CHANNEL_BYTES 32

#endif  // VP_DRIVER_HALT_H_
