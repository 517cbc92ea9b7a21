#include "platform/board/capture.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <optional>
#include <string_view>
#include <utility>

#include "common/input_error.h"
#include "common/text.h"
#include "common/text_file.h"
#include "platform/board/ranges.h"

namespace vp::board {
namespace {

constexpr char kEscape = '\x1B';

/// `rest` follows an escape character. Returns how much of it belongs to the sequence.
std::size_t escape_length(std::string_view rest) {
  if (rest.starts_with(']')) return std::min(rest.find_first_of("\a\x1B"), rest.size());  // A window's title.
  const bool has_parameters = rest.starts_with('[');
  const char last_inner = has_parameters ? '?' : '/';
  std::size_t length = has_parameters ? 1 : 0;
  while (length < rest.size() && rest[length] >= ' ' && rest[length] <= last_inner) ++length;
  // A stray escape character must not take the start of a dump's line with it.
  return length < rest.size() && rest[length] != '@' && rest[length] != kEscape ? length + 1 : length;
}

std::string without_controls(std::string_view raw) {
  raw = without_signatures(raw);
  std::string text;
  for (std::size_t index = 0; index < raw.size(); ++index) {
    const auto byte = static_cast<unsigned char>(raw[index]);
    if (byte == kEscape) {
      index += escape_length(raw.substr(index + 1));
    } else if (byte == '\t' || (byte >= ' ' && byte != 0x7F)) {
      text += raw[index];
    }
  }
  return text;
}

constexpr std::string_view kTag = VP_DUMP_TAG;
constexpr std::size_t kBase64Digits = sizeof(DumpLines::Words) / 3 * 4;
constexpr std::size_t kFieldDigits = VP_DUMP_ID_DIGITS + VP_DUMP_NUMBER_DIGITS + kBase64Digits + VP_DUMP_CHECK_DIGITS;

struct DumpLine {
  std::uint32_t id = 0;
  std::uint32_t number = 0;
  DumpLines::Words words{};
};

/// Each of these two takes its field off the front of `text`.
bool take_hex(std::string_view& text, std::size_t digits, std::uint32_t& value) {
  const char* end = text.data() + digits;
  const bool is_hex = std::from_chars(text.data(), end, value, 16).ptr == end;
  text.remove_prefix(digits);
  return is_hex;
}

bool take_base64(std::string_view& text, DumpLines::Words& words) {
  std::array<std::uint8_t, sizeof words> bytes{};
  std::uint32_t bits = 0;
  for (std::size_t index = 0; index < kBase64Digits; ++index) {
    const std::size_t digit = std::string_view(VP_DUMP_BASE64).find(text[index]);
    if (digit == std::string_view::npos) return false;
    bits = bits << 6 | digit;
    // Each digit of a group of four but the first completes a byte.
    if (const std::size_t place = index % 4; place != 0) bytes[index / 4 * 3 + place - 1] = bits >> (6 - 2 * place);
  }
  text.remove_prefix(kBase64Digits);
  words = std::bit_cast<DumpLines::Words>(bytes);
  return true;
}

/// `text` follows the tag, and has no spaces.
std::optional<DumpLine> parse_dump_line(std::string_view text) {
  if (!text.starts_with(VP_DUMP_FORMAT) || text.size() <= kFieldDigits) return std::nullopt;
  text.remove_prefix(1);
  DumpLine line;
  std::uint32_t check = 0;
  if (!take_hex(text, VP_DUMP_ID_DIGITS, line.id) || !take_hex(text, VP_DUMP_NUMBER_DIGITS, line.number) ||
      !take_base64(text, line.words) || !take_hex(text, VP_DUMP_CHECK_DIGITS, check)) {
    return std::nullopt;
  }
  std::uint32_t crc = vp_crc32(vp_crc32(0, line.id), line.number);
  for (const std::uint32_t word : line.words) crc = vp_crc32(crc, word);
  return crc == check ? std::optional(line) : std::nullopt;
}

/// What a terminal or noise may have put in between cannot be part of a dump.
std::string visible_ascii(std::string text) {
  std::erase_if(text, [](char byte) { return byte <= ' ' || byte > '~'; });
  return text;
}

}  // namespace

void read_terminal_text(const std::string& file, const std::function<void(const TerminalLine&)>& on_line) {
  constexpr std::size_t kLongestLine = 1 << 20;
  std::ifstream bytes(file, std::ios::binary);
  std::string raw;
  std::uint64_t number = 1;
  bool after_return = false;
  // Noise may be any byte, so none is taken for the signature of an encoding.
  for (char byte = 0; bytes.get(byte);) {
    // What a serial line gives while it is plugged in or reset.
    if (byte == '\0' || byte == '\xFE' || byte == '\xFF') continue;
    const bool ends_line = byte == '\r' || byte == '\n';
    // A terminal may add a return of its own to CR LF.
    if (!ends_line) raw += byte;
    if ((ends_line && !after_return) || raw.size() == kLongestLine)
      on_line({without_controls(std::exchange(raw, {})), number++});
    after_return = byte == '\r';
  }
  if (!bytes.eof()) {
    throw InputError(std::string("cannot read the file: ") + std::strerror(errno),
                     {.where = file, .hint = "name the file into which the terminal logged the board's output"});
  }
  if (!raw.empty()) on_line({without_controls(raw), number, false});
}

bool Captures::read(const std::string& file) {
  Ranges damaged;
  bool has_later_format = false;
  std::string console;
  std::optional<std::size_t> last;
  const auto add_console = [&](DumpLines& dump) {
    if (!trim(console).empty()) dump.console += console;
    console.clear();
  };
  const auto add = [&](const DumpLine& line, std::uint64_t file_line) {
    auto dump = std::ranges::find(dumps_, line.id, &DumpLines::id);
    if (dump == dumps_.end()) dump = dumps_.insert(dump, {line.id, fmt::format("{}:{}", file, file_line)});
    dump->lines[line.number] = line.words;
    add_console(*dump);
    last = dump - dumps_.begin();
  };

  read_terminal_text(file, [&](const TerminalLine& line) {
    const std::string text = visible_ascii(line.text);
    bool has_whole = false;
    bool has_damaged = false;
    // A lost line end puts two on one line.
    for (std::size_t tag = text.find(kTag); tag != std::string::npos; tag = text.find(kTag, tag + 1)) {
      const std::string_view rest = std::string_view(text).substr(tag + kTag.size());
      const std::optional<DumpLine> parsed = parse_dump_line(rest);
      if (parsed) add(*parsed, line.number);
      has_whole |= parsed.has_value();
      has_damaged |= !parsed && rest.starts_with(VP_DUMP_FORMAT);
      has_later_format |= !rest.empty() && rest.front() > VP_DUMP_FORMAT[0] && rest.front() <= '9';
    }
    if (has_damaged) damaged.add(line.number);
    const std::string_view before = std::string_view(line.text).substr(0, line.text.find(kTag));
    if (!has_whole && !has_damaged) console.append(line.text).append("\n");
    // The program's last words may lack a line end. Before any other line, that is a time stamp.
    if (has_whole && !trim(before).empty() && dumps_[*last].lines.size() == 1)
      dumps_[*last].console.append(before) += '\n';
  });

  if (last) add_console(dumps_[*last]);
  if (last && !damaged.empty()) notices_.push_back(fmt::format("{}: damaged lines: {}", file, damaged.text()));
  if (!last && !damaged.empty()) {
    throw InputError("no line of the dump is whole",
                     {.where = fmt::format("{}, line {}", file, damaged.text()),
                      .hint = "give the terminal's log as it was written, and check the baud rate"});
  }
  if (!last && has_later_format) {
    throw InputError("the dump has a later format than this vp reads",
                     {.where = file, .hint = "decode it with the vp that exported the bundle"});
  }
  return last.has_value();
}

}  // namespace vp::board
