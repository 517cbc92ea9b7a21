#include "analysis/trace/line_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <functional>
#include <system_error>
#include <utility>

#include "common/origin.h"
#include "common/text.h"

namespace vp::cone {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kPieceBytes = 64 << 10;
constexpr std::size_t kPreviewBytes = 256 << 10;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct BinaryFormat {
  std::string_view magic;
  const char* name;
  const char* hint;
};
constexpr std::array kBinaryFormats = {
    BinaryFormat{"PK\x03\x04", "a workbook or a ZIP archive", "save the sheet as CSV"},
    BinaryFormat{"\xD0\xCF\x11\xE0", "a workbook", "save the sheet as CSV"},
    BinaryFormat{"\x1F\x8B", "compressed", "unpack it, or give <(zcat FILE) in its place"},
    BinaryFormat{"PERFILE2", "perf's binary data", "give the output of 'perf stat', or of 'perf stat report'"},
};

// Null for UTF-8. Without a byte-order mark, UTF-16 shows in the zero byte of an ASCII first character.
const char* wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != '\0' && bytes[1] == '\0')) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == '\0' && bytes[1] != '\0')) return "UTF-16BE";
  return nullptr;
}

}  // namespace

LineReader::LineReader(std::istream& bytes, std::string name) : bytes_(bytes), name_(std::move(name)) {}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = text_.find('\n', position_);
  while (end == std::string::npos && !ended_) {
    const std::size_t searched = text_.size() - position_;
    read_more();
    end = text_.find('\n', position_ + searched);
  }
  if (end == std::string::npos) return std::nullopt;
  line_ = std::string_view(text_).substr(position_, end - position_);
  // Files that were joined have a mark in the middle too.
  while (line_.starts_with(kByteOrderMark)) line_.remove_prefix(kByteOrderMark.size());
  position_ = end + 1;
  ++number_;
  return line_;
}

void LineReader::skip(std::size_t lines) {
  while (lines-- > 0) next();
}

std::vector<std::string_view> LineReader::preview() {
  while (!ended_ && (text_.size() - position_ < kPreviewBytes || text_.find('\n', position_) == std::string::npos)) {
    read_more();
  }
  std::vector<std::string_view> lines = split(std::string_view(text_).substr(position_), '\n');
  lines.pop_back();
  for (std::string_view& line : lines) {
    while (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  }
  return lines;
}

void LineReader::read_more() {
  text_.erase(0, std::exchange(position_, 0));
  line_ = {};
  if (text_.size() > kMaxLineMib << 20U) {
    fail_file(fmt::format("line {} is longer than the limit of {} MiB", number_ + 1, kMaxLineMib),
              "check that it is the right file");
  }
  const std::size_t kept = undecoded_.size();
  undecoded_.resize(kept + kPieceBytes);
  bytes_.read(undecoded_.data() + kept, kPieceBytes);
  if (bytes_.bad()) fail_file("cannot read the file: " + std::generic_category().message(errno), "check the path");
  undecoded_.resize(kept + static_cast<std::size_t>(bytes_.gcount()));
  ended_ = !bytes_.good();
  if (!std::exchange(started_, true)) choose_encoding();

  append_with_line_feeds(converter_ ? decode() : std::exchange(undecoded_, {}));
  if (ended_ && !text_.empty() && !text_.ends_with('\n')) text_ += '\n';
}

void LineReader::choose_encoding() {
  for (const BinaryFormat& format : kBinaryFormats) {
    if (undecoded_.starts_with(format.magic)) {
      fail_file(fmt::format("the file is {}, not text", format.name), format.hint);
    }
  }
  const char* encoding = wide_encoding(undecoded_);
  if (encoding == nullptr) return;
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    fail_file(fmt::format("this system cannot read {} text", encoding), "save it as UTF-8 text");
  }
  converter_.reset(converter);
}

// Leaves a character that is split between two pieces for the next call.
std::string LineReader::decode() {
  std::string piece(2 * undecoded_.size(), '\0');
  char* in = undecoded_.data();
  char* out = piece.data();
  std::size_t in_left = undecoded_.size();
  std::size_t out_left = piece.size();
  iconv(converter_.get(), &in, &in_left, &out, &out_left);
  if (in_left != 0 && (errno != EINVAL || ended_)) {
    fail_file("the file begins as UTF-16 or UTF-32 text, but cannot be read as such",
              "check that it is the right file, and save it as UTF-8 text");
  }
  undecoded_.erase(0, undecoded_.size() - in_left);
  piece.resize(piece.size() - out_left);
  return piece;
}

void LineReader::append_with_line_feeds(std::string_view piece) {
  while (!piece.empty()) {
    if (std::exchange(after_return_, false) && piece.front() == '\n') piece.remove_prefix(1);
    const std::size_t end = piece.find('\r');
    text_ += piece.substr(0, end);
    if (end == std::string_view::npos) return;
    text_ += '\n';
    after_return_ = true;
    piece.remove_prefix(end + 1);
  }
}

void LineReader::fail(std::string_view part, const std::string& cause, std::string hint,
                      std::vector<std::string> notes) const {
  // An Origin finds its line by counting line feeds. Beyond this many, the message does without the line's text.
  constexpr std::uint64_t kMostLinesCounted = 32 << 20;
  const std::less_equal<> not_after;
  if (part.data() == nullptr || !not_after(line_.data(), part.data()) ||
      !not_after(part.data() + part.size(), line_.data() + line_.size())) {
    part = line_;
  }
  std::string text(std::clamp<std::uint64_t>(number_, 1, kMostLinesCounted) - 1, '\n');
  text += line_;
  const Origin origin{.file = std::make_shared<SourceFile>(SourceFile{name_, std::move(text)}),
                      .line = number_,
                      .column = character_count(line_.substr(0, part.data() - line_.data())) + 1,
                      .length = character_count(part)};
  origin.fail(cause, std::move(hint), std::move(notes));
}

void LineReader::fail_file(const std::string& cause, std::string hint, std::vector<std::string> notes) const {
  throw InputError(cause, {.where = name_, .notes = std::move(notes), .hint = std::move(hint)});
}

}  // namespace vp::cone
