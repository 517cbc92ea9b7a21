#include "platform/board/terminal_text.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <string_view>

#include <utility>
#include "common/input_error.h"
#include "common/text_decoder.h"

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

}  // namespace

void read_terminal_text(const std::string& file, const std::function<void(const TerminalLine&)>& on_line) {
  constexpr std::size_t kLongestLine = 1 << 20;
  std::ifstream bytes(file, std::ios::binary);
  TextDecoder decoder(file);
  std::string raw;
  std::uint64_t number = 1;
  bool after_return = false;
  while (bytes) {
    std::string piece(kLongestLine, '\0');
    piece.resize(bytes.read(piece.data(), kLongestLine).gcount());
    // What a serial line gives while it is plugged in or reset. It must not pass for a signature.
    std::erase_if(piece, [](char byte) { return byte == '\0' || byte == '\xFE' || byte == '\xFF'; });
    for (const char byte : decoder.decode(std::move(piece), !bytes)) {
      const bool ends_line = byte == '\r' || byte == '\n';
      // A terminal may add a return of its own to CR LF.
      if (!ends_line) raw += byte;
      if ((ends_line && !after_return) || raw.size() == kLongestLine) {
        on_line({without_controls(std::exchange(raw, {})), number++});
      }
      after_return = byte == '\r';
    }
  }
  if (!bytes.eof()) {
    throw InputError(std::string("cannot read the file: ") + std::strerror(errno),
                     {.where = file, .hint = "name the file into which the terminal logged the board's output"});
  }
  if (!raw.empty()) on_line({without_controls(raw), number, false});
}

}  // namespace vp::board
