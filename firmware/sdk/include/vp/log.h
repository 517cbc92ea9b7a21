// Text and typed records from the PE. Only a few words go into a ring in the DSPM; the formats stay in the ELF file,
// and the platform puts the two together. It counts and reports what it could not drain in time.
#ifndef VP_LOG_H_
#define VP_LOG_H_

#include <stdint.h>

// An entry is a header, mcycle, and its words. The header is its descriptor's offset in .vp_meta << 8 | their number.
#define VP_LOG_HEADER_WORDS 2
#define VP_LOG_MAX_WORDS 32

// A descriptor is one of these and its text. A record's is its name, a colon and its fields.
#define VP_LOG_TEXT_TAG "T"
#define VP_LOG_RECORD_TAG "R"

// The symbol vp_log_ring is this, followed by a power of two of words. Both counts are raised after an entry is whole.
struct VpLogCounts {
  uint32_t words;
  uint32_t entries;
};

#ifndef __cplusplus

void vp_log_write(const char* descriptor, const uint32_t* words, unsigned count);

#define VP_DESCRIPTOR __attribute__((section(".vp_meta"), used)) static const char

#define VP_WORDS_0()
#define VP_WORDS_1(a) (uint32_t)(a)
#define VP_WORDS_2(a, b) (uint32_t)(a), (uint32_t)(b)
#define VP_WORDS_3(a, ...) (uint32_t)(a), VP_WORDS_2(__VA_ARGS__)
#define VP_WORDS_4(a, ...) (uint32_t)(a), VP_WORDS_3(__VA_ARGS__)
#define VP_WORDS_5(a, ...) (uint32_t)(a), VP_WORDS_4(__VA_ARGS__)
#define VP_WORDS_6(a, ...) (uint32_t)(a), VP_WORDS_5(__VA_ARGS__)
#define VP_PICK_WORDS(format, a, b, c, d, e, f, chosen, ...) chosen

// Prints a line on the console, as printf would: up to six arguments of 32 bits, with %d %i %u %x %X %o %c %p, and %s
// for a string that does not change.
#define VP_LOG(format, ...)                                                                                        \
  do {                                                                                                             \
    VP_DESCRIPTOR vp_descriptor[] = VP_LOG_TEXT_TAG format;                                                        \
    const uint32_t vp_words[] = {0, VP_PICK_WORDS(format, ##__VA_ARGS__, VP_WORDS_6, VP_WORDS_5, VP_WORDS_4,       \
                                                  VP_WORDS_3, VP_WORDS_2, VP_WORDS_1, VP_WORDS_0, )(__VA_ARGS__)}; \
    vp_log_write(vp_descriptor, vp_words + 1, sizeof vp_words / sizeof vp_words[0] - 1);                           \
  } while (0)

// Declares a record, whose rows go into NAME.csv. Each field is a uint32_t or an int32_t:
//   VP_RECORD(usage, uint32_t core; int32_t level;);  ...  VP_EMIT(usage, .core = 1, .level = -5);
#define VP_RECORD(name, ...)                                                       \
  struct vp_record_##name {                                                        \
    __VA_ARGS__                                                                    \
  };                                                                               \
  VP_DESCRIPTOR vp_descriptor_##name[] = VP_LOG_RECORD_TAG #name ":" #__VA_ARGS__; \
  _Static_assert(sizeof(struct vp_record_##name) <= 4 * VP_LOG_MAX_WORDS, "a record has 32 fields at most")

#define VP_EMIT(name, ...)                                               \
  do {                                                                   \
    const union {                                                        \
      struct vp_record_##name fields;                                    \
      uint32_t words[sizeof(struct vp_record_##name) / 4];               \
    } vp_row = {{__VA_ARGS__}};                                          \
    vp_log_write(vp_descriptor_##name, vp_row.words, sizeof vp_row / 4); \
  } while (0)

#endif  // __cplusplus
#endif  // VP_LOG_H_
