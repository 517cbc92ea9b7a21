// What vp_board_dump() prints and vp decode reads: a VpDumpHeader and its sections, as little-endian words, in lines of
//   @vp1 ID NUMBER WORDS CHECK
// ID tells one dump from another, NUMBER counts its lines from 0, WORDS is in Base64, and CHECK is the CRC-32 of all
// three as words. The lines up to the tape are printed again at the end, since nothing can be read without them.
#ifndef VP_DUMP_FORMAT_H_
#define VP_DUMP_FORMAT_H_

#include <stdint.h>

#define VP_DUMP_TAG "@vp"
#define VP_DUMP_FORMAT "1"
#define VP_DUMP_LINE_WORDS 9
#define VP_DUMP_ID_DIGITS 8
#define VP_DUMP_NUMBER_DIGITS 4
#define VP_DUMP_CHECK_DIGITS 8
#define VP_DUMP_BASE64 "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

enum {
  VP_DUMP_DESCRIPTION,  // What vp export knew of the run, in CBOR.
  VP_DUMP_METRICS,
  VP_DUMP_TAPE,      // Of tape.h.
  VP_DUMP_LOG,       // The entries of vp/log.h.
  VP_DUMP_READINGS,  // The profiler's.
  VP_DUMP_SECTIONS,
};

#define VP_DUMP_PE_NEVER_STARTED 0x1
#define VP_DUMP_PE_RESTARTED 0x2
#define VP_DUMP_PE_STUCK 0x4
#define VP_DUMP_PERIOD_CHANGED 0x8

// Counters 4 to 19 count each core's requests, by kind and then by core.
#define VP_DUMP_REQUEST_COUNTER0 4
#define VP_DUMP_REQUEST_COUNTERS 16

struct VpDumpHeader {
  // The APMU's timer, which all harts share.
  uint64_t ready;
  uint64_t begin;
  uint64_t end;
  uint64_t stop;
  uint32_t section_words[VP_DUMP_SECTIONS];
  uint32_t pass;
  uint32_t exit_code;
  uint32_t problems;
  // The PE's mcycle when it was ready, if it tells; else 0.
  uint32_t origin;
  // How many there were. The sections hold those that had room.
  uint32_t polls;
  uint32_t samples;
  uint32_t log_entries;
  uint32_t readings;
  uint32_t requests_at_begin[VP_DUMP_REQUEST_COUNTERS];
  uint32_t requests_at_end[VP_DUMP_REQUEST_COUNTERS];
  uint32_t counters_at_stop[32];
  uint32_t spare;
};

// Adds a word to a CRC-32, which starts at 0.
static inline uint32_t vp_crc32(uint32_t crc, uint32_t word) {
  static const uint32_t kByNibble[16] = {0x00000000, 0x1DB71064, 0x3B6E20C8, 0x26D930AC, 0x76DC4190, 0x6B6B51F4,
                                         0x4DB26158, 0x5005713C, 0xEDB88320, 0xF00F9344, 0xD6D6A3E8, 0xCB61B38C,
                                         0x9B64C2B0, 0x86D3D2D4, 0xA00AE278, 0xBDBDF21C};
  crc = ~crc ^ word;
  for (int nibble = 0; nibble < 8; ++nibble) crc = crc >> 4 ^ kByNibble[crc & 0xF];
  return ~crc;
}

#endif  // VP_DUMP_FORMAT_H_
