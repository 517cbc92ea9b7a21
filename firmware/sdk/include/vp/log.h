// Text and typed records from the PE. Only a few words go into a ring in the DSPM; the formats stay in the ELF file,
// and the platform puts the two together. It counts and reports what it could not drain in time.
#ifndef VP_LOG_H_
#define VP_LOG_H_

#include <stdint.h>

// An entry is a header, mcycle, and its words. The header is its descriptor's offset in .vp_meta << 8 | their number.
#define VP_LOG_HEADER_WORDS 2
#define VP_LOG_MAX_WORDS 32

// A descriptor is one of these, and then a digit for the arguments and the format, or a record's name, a colon and its
// fields.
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

// The conditional turns an array into a pointer.
#define VP_WORD(a)                                                                                               \
  ((uint32_t)(a) + 0 * sizeof(struct {                                                                           \
                     _Static_assert(sizeof(1 ? (a) : (a)) <= sizeof(void*), "log a 64-bit value as two halves"); \
                     char unused;                                                                                \
                   }))
#define VP_WORDS_0()
#define VP_WORDS_1(a) VP_WORD(a)
#define VP_WORDS_2(a, b) VP_WORD(a), VP_WORD(b)
#define VP_WORDS_3(a, ...) VP_WORD(a), VP_WORDS_2(__VA_ARGS__)
#define VP_WORDS_4(a, ...) VP_WORD(a), VP_WORDS_3(__VA_ARGS__)
#define VP_WORDS_5(a, ...) VP_WORD(a), VP_WORDS_4(__VA_ARGS__)
#define VP_WORDS_6(a, ...) VP_WORD(a), VP_WORDS_5(__VA_ARGS__)
#define VP_WORDS_7(...) VP_LOG_takes_six_arguments_at_most
#define VP_PICK(format, a, b, c, d, e, f, g, h, i, j, k, l, chosen, ...) chosen
#define VP_COUNT(...) VP_PICK(__VA_ARGS__, 7, 7, 7, 7, 7, 7, 6, 5, 4, 3, 2, 1, 0, )

#define VP_LOG_COUNTED(count, format, ...)                          \
  do {                                                              \
    VP_DESCRIPTOR vp_descriptor[] = VP_LOG_TEXT_TAG #count format;  \
    const uint32_t vp_words[] = {0, VP_WORDS_##count(__VA_ARGS__)}; \
    vp_log_write(vp_descriptor, vp_words + 1, count);               \
  } while (0)
#define VP_LOG_EXPANDED(...) VP_LOG_COUNTED(__VA_ARGS__)

// Prints a line on the console, as printf would: up to six arguments of 32 bits, with %d %i %u %x %X %o %c %p, and %s
// for a string that does not change. A format that does not fit its arguments is refused before the run.
#define VP_LOG(...) VP_LOG_EXPANDED(VP_COUNT(__VA_ARGS__), __VA_ARGS__)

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
