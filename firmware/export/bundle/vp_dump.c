// Prints the PE's logs as export/dump_format.h describes. It only reads the DSPM, and so may be called again.
#include <stddef.h>
#include <vp/log.h>
#include <vp/mmio.h>

#include "export/tape.h"
#include "vp_board.h"
#include "vp_bundle.h"

#define HEADER_WORDS (sizeof(struct VpDumpHeader) / 4)

typedef const volatile uint32_t __attribute__((may_alias)) Word;

// Where each section's words are, but for the metrics, which are scattered.
static Word* sections[VP_DUMP_SECTIONS];

static void put(char character) {
  while ((*vp_reg32(VP_UART_BASE + VP_UART_LSR) & VP_UART_LSR_MAY_SEND) == 0) {
  }
  *vp_reg32(VP_UART_BASE + VP_UART_DATA) = (unsigned char)character;
}

void vp_board_print(const char* text) {
  while (*text != '\0') put(*text++);
}

static void put_hex(uint32_t value, unsigned digits) {
  put(' ');
  while (digits-- > 0) put("0123456789abcdef"[value >> 4 * digits & 0xF]);
}

static void put_base64(const uint8_t* bytes, unsigned count) {
  put(' ');
  for (const uint8_t* end = bytes + count; bytes != end; bytes += 3) {
    const uint32_t group = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
    for (int shift = 18; shift >= 0; shift -= 6) put(VP_DUMP_BASE64[group >> shift & 0x3F]);
  }
}

static uint32_t least(uint32_t one, uint32_t other) { return one < other ? one : other; }

static void set_section(unsigned section, uintptr_t address, uint32_t words) {
  sections[section] = (Word*)address;
  vp_dump_header.section_words[section] = words;
}

static void find_sections(void) {
  set_section(VP_DUMP_DESCRIPTION, (uintptr_t)vp_bundle.description, vp_bundle.description_words);
  uint32_t metric_words = 0;
  for (const struct VpBlock* metric = vp_bundle.metrics; metric->count != 0; ++metric) metric_words += metric->count;
  set_section(VP_DUMP_METRICS, 0, metric_words);

  if (vp_bundle.recorder != 0) {
    const volatile struct VpRecorderStatus* const recorder = (const volatile void*)(uintptr_t)vp_bundle.recorder;
    set_section(VP_DUMP_TAPE, recorder->tape, least(recorder->words, VP_DSPM_SIZE / 4));
    vp_dump_header.origin = recorder->origin;
    vp_dump_header.polls = recorder->polls;
    vp_dump_header.samples = recorder->samples;
  }
  if (vp_bundle.log != 0) {
    const volatile struct VpLogCounts* const counts = (const volatile void*)(uintptr_t)vp_bundle.log;
    // A ring that has wrapped has lost its beginning, and with that the bounds of its entries.
    set_section(VP_DUMP_LOG, (uintptr_t)(counts + 1), counts->words <= vp_bundle.log_words ? counts->words : 0);
    vp_dump_header.log_entries = counts->entries;
  }
  if (vp_bundle.profile_log != 0) {
    // The word that says it is armed, the number of readings, and those.
    vp_dump_header.readings = vp_reg32(vp_bundle.profile_log)[1];
    set_section(VP_DUMP_READINGS, vp_bundle.profile_log + 8,
                least(vp_dump_header.readings, vp_bundle.profile_readings) * vp_bundle.profile_reading_words);
  }
}

static uint32_t metric_word(uint32_t index) {
  const struct VpBlock* metric = vp_bundle.metrics;
  for (; index >= metric->count; ++metric) index -= metric->count;
  return vp_reg32(metric->address)[index];
}

// Zeros beyond the end.
static uint32_t word_at(uint32_t index) {
  if (index < HEADER_WORDS) return ((Word*)&vp_dump_header)[index];
  index -= HEADER_WORDS;
  for (unsigned section = 0; section < VP_DUMP_SECTIONS; ++section) {
    const uint32_t words = vp_dump_header.section_words[section];
    if (index < words) return section == VP_DUMP_METRICS ? metric_word(index) : sections[section][index];
    index -= words;
  }
  return 0;
}

static uint32_t words_before(unsigned section) {
  uint32_t words = HEADER_WORDS;
  while (section-- > 0) words += vp_dump_header.section_words[section];
  return words;
}

static void print_lines(uint32_t id, uint32_t total_words) {
  for (uint32_t number = 0; number * VP_DUMP_LINE_WORDS < total_words; ++number) {
    uint32_t words[VP_DUMP_LINE_WORDS];
    uint32_t check = vp_crc32(vp_crc32(0, id), number);
    for (unsigned index = 0; index < VP_DUMP_LINE_WORDS; ++index) {
      words[index] = word_at(number * VP_DUMP_LINE_WORDS + index);
      check = vp_crc32(check, words[index]);
    }
    vp_board_print(VP_DUMP_TAG VP_DUMP_FORMAT);
    put_hex(id, VP_DUMP_ID_DIGITS);
    put_hex(number, VP_DUMP_NUMBER_DIGITS);
    put_base64((const uint8_t*)words, sizeof words);
    put_hex(check, VP_DUMP_CHECK_DIGITS);
    vp_board_print("\r\n");
  }
}

void vp_board_dump(void) {
  find_sections();
  const uint32_t all_words = words_before(VP_DUMP_SECTIONS);
  uint32_t id = 0;
  for (uint32_t index = 0; index < all_words; ++index) id = vp_crc32(id, word_at(index));
  print_lines(id, all_words);
  print_lines(id, words_before(VP_DUMP_TAPE));
  while ((*vp_reg32(VP_UART_BASE + VP_UART_LSR) & VP_UART_LSR_ALL_SENT) == 0) {
  }
}
