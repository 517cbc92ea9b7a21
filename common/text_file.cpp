#include "common/text_file.h"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <functional>
#include <memory>
#include <system_error>
#include <utility>

#include "common/input_error.h"
#include "common/text.h"

namespace vp {
namespace {

constexpr std::size_t kPieceBytes = 64 << 10;
constexpr std::size_t kPreviewBytes = 256 << 10;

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

}  // namespace

std::string TextDecoder::decode(std::string piece, bool is_last) {
  UErrorCode status = U_ZERO_ERROR;
  const bool is_first = encoding_.empty();
  if (is_first) {
    const char* named = ucnv_detectUnicodeSignature(piece.data(), std::ssize(piece), nullptr, &status);
    encoding_ = named != nullptr ? named : "UTF-8";
  }
  if (encoding_ != "UTF-8") {
    if (is_first) converter_.reset(ucnv_open(encoding_.c_str(), &status), ucnv_close);
    ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    std::u16string units(2 * (piece.size() + 1), u'\0');
    const char* in = piece.data();
    char16_t* out = units.data();
    ucnv_toUnicode(converter_.get(), &out, out + units.size(), &in, in + piece.size(), nullptr, is_last, &status);
    if (U_FAILURE(status)) {
      throw InputError("the file begins as " + encoding_ + " text, but cannot be read as such",
                       {.where = file_, .hint = "check that it is the right file, and save it as UTF-8 text"});
    }
    piece.clear();
    icu::UnicodeString(false, units.data(), out - units.data()).toUTF8String(piece);
  }
  if (is_first) piece.erase(0, piece.size() - without_signatures(piece).size());
  return piece;
}

std::string_view without_signatures(std::string_view line) {
  constexpr std::string_view kSignature = "\uFEFF";
  while (line.starts_with(kSignature)) line.remove_prefix(kSignature.size());
  return line;
}

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), std::ssize(text), &status);
  return status != U_INVALID_CHAR_FOUND;
}

LineReader::LineReader(std::istream& bytes, std::string name)
    : bytes_(bytes), name_(std::move(name)), decoder_(name_) {}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = text_.find('\n', position_);
  while (end == std::string::npos && !ended_) {
    const std::size_t searched = text_.size() - position_;
    read_more();
    end = text_.find('\n', position_ + searched);
  }
  if (end == std::string::npos) return std::nullopt;
  line_ = without_signatures(std::string_view(text_).substr(position_, end - position_));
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
  std::ranges::transform(lines, lines.begin(), without_signatures);
  return lines;
}

std::string LineReader::whole() && {
  while (!ended_) {
    append_piece();
    if (text_.size() <= kMaxTextFileMib << 20U) continue;
    fail_file(fmt::format("the file is larger than the limit of {} MiB", kMaxTextFileMib),
              "check that it is the right file, or split it");
  }
  if (text_.find('\0') != std::string::npos) fail_as_binary();
  return std::move(text_);
}

void LineReader::read_more() {
  text_.erase(0, std::exchange(position_, 0));
  line_ = {};
  if (text_.size() > kMaxTextFileMib << 20U) {
    fail_file(fmt::format("line {} is longer than the limit of {} MiB", number_ + 1, kMaxTextFileMib),
              "check that it is the right file");
  }
  append_piece();
  if (ended_ && !text_.empty() && !text_.ends_with('\n')) text_ += '\n';
}

void LineReader::append_piece() {
  std::string bytes(kPieceBytes, '\0');
  bytes_.read(bytes.data(), kPieceBytes);
  if (bytes_.bad()) fail_file("cannot read the file: " + std::generic_category().message(errno), "check the path");
  bytes.resize(bytes_.gcount());
  ended_ = !bytes_.good();
  const std::string decoded = decoder_.decode(std::move(bytes), ended_);
  std::string_view piece = decoded;
  if (!std::exchange(started_, true)) {
    for (const BinaryFormat& format : kBinaryFormats) {
      if (piece.starts_with(format.magic)) fail_file(fmt::format("the file is {}, not text", format.name), format.hint);
    }
    // More zeros are what a log leaves that was emptied while open, and later ones may be a program's own output.
    if (std::ranges::count(piece.substr(0, 2), '\0') == 1) fail_as_binary();
  }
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
  if (!is_utf8(line_)) notes.emplace_back("this line is not UTF-8; if it looks right to you, save the file as UTF-8");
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

void LineReader::fail_as_binary() const {
  fail_file("the file is not text", "check that it is the right file, and save it as UTF-8 text",
            {"it has zero bytes; UTF-16 and UTF-32 are read only with their signature, the byte-order mark"});
}

std::ifstream open_to_read(const std::filesystem::path& path) {
  if (std::ifstream file(path, std::ios::binary); file) return file;
  throw InputError("cannot read the file: " + std::generic_category().message(errno),
                   {.where = path.string(), .hint = "check the path and the file's permissions"});
}

std::string read_text_file(const std::filesystem::path& path) {
  std::ifstream file = open_to_read(path);
  return LineReader(file, path).whole();
}

}  // namespace vp
