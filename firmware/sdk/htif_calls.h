// The system calls that HTIF proxies, for the SDK and the platform. Numbers and layouts are those of Linux on RV64.
#ifndef VP_HTIF_CALLS_H_
#define VP_HTIF_CALLS_H_

#include <stdint.h>

// A request is the address of this many 64-bit words: a call's number and its arguments.
#define VP_HTIF_WORDS 8

#define VP_HTIF_UNLINKAT 35
#define VP_HTIF_RENAMEAT 38
#define VP_HTIF_OPENAT 56
#define VP_HTIF_CLOSE 57
#define VP_HTIF_LSEEK 62
#define VP_HTIF_READ 63
#define VP_HTIF_WRITE 64
#define VP_HTIF_PREAD 67
#define VP_HTIF_PWRITE 68
#define VP_HTIF_FSTAT 80
#define VP_HTIF_EXIT 93
#define VP_HTIF_ARGUMENTS 2011

// The flags of openat, above the two bits of its access mode.
#define VP_HTIF_CREATE 0x40
#define VP_HTIF_EXCLUSIVE 0x80
#define VP_HTIF_TRUNCATE 0x200
#define VP_HTIF_APPEND 0x400

struct VpHtifStat {
  uint64_t device;
  uint64_t inode;
  uint32_t mode;
  uint32_t links;
  uint64_t owners_and_special[3];
  uint64_t size;
  uint64_t block_bytes;
  uint64_t blocks;
  uint64_t times[7];
};

#endif  // VP_HTIF_CALLS_H_
