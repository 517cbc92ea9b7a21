#include "common/text_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <string_view>
#include <system_error>

#include "common/file_descriptor.h"
#include "common/input_error.h"

namespace vp {
namespace {

using namespace std::string_view_literals;

constexpr const char* kSaveAsUtf8 = "save it as UTF-8 text";

[[noreturn]] void fail_to_read(const std::filesystem::path& path) {
  const std::string reason = std::generic_category().message(errno);
  throw InputError("cannot read the file: " + reason,
                   {.where = path.string(), .hint = "check the path and the file's permissions"});
}

// Reads in pieces, as a pipe has no size to check beforehand.
std::string read_within_limit(const std::filesystem::path& path) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) fail_to_read(path);
  std::string bytes;
  std::array<char, 65536> piece{};
  for (;;) {
    const ssize_t size = read(file.get(), piece.data(), piece.size());
    if (size == 0) return bytes;
    if (size < 0) fail_to_read(path);
    bytes.append(piece.data(), static_cast<std::size_t>(size));
    if (bytes.size() > kMaxTextFileMib << 20U) {
      throw InputError(fmt::format("the file is larger than the limit of {} MiB", kMaxTextFileMib),
                       {.where = path.string(), .hint = "check that it is the right file, or split it"});
    }
  }
}

// Null for UTF-8. Without a byte-order mark, UTF-16 shows in the zero byte of an ASCII first character.
const char* wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != '\0' && bytes[1] == '\0')) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == '\0' && bytes[1] != '\0')) return "UTF-16BE";
  return nullptr;
}

std::string to_utf8(std::string bytes, const char* encoding, const std::filesystem::path& path) {
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
  }
  if (in_left != 0) {
    throw InputError(fmt::format("the file begins as {} text, but cannot be read as such", encoding),
                     {.where = path.string(), .hint = kSaveAsUtf8});
  }
  text.resize(text.size() - out_left);
  return text;
}

std::string with_line_feeds(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  char previous = '\0';
  for (const char byte : text) {
    if (byte != '\n' || previous != '\r') plain += byte == '\r' ? '\n' : byte;
    previous = byte;
  }
  return plain;
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string bytes = read_within_limit(path);
  if (const char* encoding = wide_encoding(bytes)) bytes = to_utf8(std::move(bytes), encoding, path);
  std::string_view text = bytes;
  while (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(
        "the file is not text",
        {.where = path.string(), .hint = fmt::format("check that it is the right file, and {}", kSaveAsUtf8)});
  }
  return with_line_feeds(text);
}

}  // namespace vp
