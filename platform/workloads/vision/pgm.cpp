#include "platform/workloads/vision/pgm.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "common/digest.h"
#include "common/input_error.h"
#include "common/scan.h"
#include "common/text.h"
#include "common/text_file.h"

namespace vp {
namespace {

constexpr int kLongestSide = 16'384;
constexpr int kBrightestWhite = 65'535;
constexpr std::uintmax_t kLargestPgmMib = 256;
constexpr std::string_view kPgmBlanks = " \t\r\n\v\f";
constexpr std::string_view kNumberEnds = " \t\r\n\v\f#";
constexpr const char* kSaveAgain = "save or copy the image again";

}  // namespace

PgmFile::PgmFile(std::string path) : path_(std::move(path)) {
  load();
  skip_blanks();
  const std::string magic = bytes_.substr(next_, 2);
  if (magic != "P2" && magic != "P5") {
    fail(magic == "P3" || magic == "P6" ? "the image is in colour, and a kernel takes only grey PGM"
                                        : "this is no PGM image: it starts with neither P2 nor P5",
         "convert it, for example with ImageMagick: convert IMAGE -colorspace gray grey.pgm");
  }
  raw_ = magic == "P5";
  next_ += magic.size();
  width_ = read_number("the width", 1, kLongestSide);
  height_ = read_number("the height", 1, kLongestSide);
  white_ = read_number("the level of white", 1, kBrightestWhite);
}

Plane PgmFile::pixels() && {
  if (raw_) find_raw_pixels();
  Plane plane = Plane::of(width_, height_, [this](int, int) {
    const int level = raw_ ? read_raw_pixel() : read_number("a pixel", 0, white_);
    return (level * kWhite + white_ / 2) / white_;
  });
  check_rest();
  return plane;
}

void PgmFile::load() {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path_, error);
  if (!error && access(path_.c_str(), R_OK) != 0) error.assign(errno, std::generic_category());
  if (error) fail("cannot read the image: " + error.message(), "check the path");
  if (size > kLargestPgmMib << 20U)
    fail(fmt::format("the image is larger than {} MiB", kLargestPgmMib), "scale it down");
  // An editor may have saved a plain image with a signature. A raw one has none, and passes unchanged.
  bytes_ = TextDecoder(path_).decode(read_bytes(path_), true);
}

void PgmFile::skip_comment() {
  if (bytes_[next_] == '#') next_ = std::min(bytes_.find_first_of("\r\n", next_), bytes_.size());
}

void PgmFile::skip_blanks() {
  for (skip_comment(); kPgmBlanks.find(bytes_[next_]) != std::string_view::npos; skip_comment()) ++next_;
}

int PgmFile::read_number(std::string_view what, int least, int most) {
  skip_blanks();
  if (next_ == bytes_.size()) fail(fmt::format("the image ends where {} should be", what), kSaveAgain);
  const std::string_view word =
      std::string_view(bytes_).substr(next_, bytes_.find_first_of(kNumberEnds, next_) - next_);
  const int number = parse_whole_text<int>(word).value_or(least - 1);
  if (number < least || number > most) {
    fail_in_line(fmt::format("{} cannot be {}", what, in_quotes(word)),
                 fmt::format("it must be an integer from {} to {}", least, with_commas(most)));
  }
  next_ += word.size();
  return number;
}

// One blank ends the header, but some programs write CR LF. The length tells that from a first pixel of 10.
void PgmFile::find_raw_pixels() {
  const std::size_t needed = static_cast<std::size_t>(width_) * height_ * (white_ > kWhite ? 2 : 1);
  skip_comment();
  const bool crlf =
      bytes_.compare(next_, 2, "\r\n") == 0 && (bytes_.size() - next_ >= needed + 2 || bytes_.find("\r\n") < next_);
  next_ = std::min(next_ + (crlf ? 2 : 1), bytes_.size());
  if (bytes_.size() - next_ < needed) {
    fail(fmt::format("the image is cut short: {} x {} pixels take {} bytes, and it has {}", width_, height_,
                     with_commas(needed), with_commas(bytes_.size() - next_)),
         kSaveAgain);
  }
}

int PgmFile::read_raw_pixel() {
  int level = static_cast<unsigned char>(bytes_[next_++]);
  if (white_ > kWhite) level = level << 8 | static_cast<unsigned char>(bytes_[next_++]);
  if (level > white_) fail(fmt::format("a pixel is {}, but the header gives white as {}", level, white_), kSaveAgain);
  return level;
}

// A file may hold further images, of which we take none. Anything else means that the pixels were misread.
void PgmFile::check_rest() {
  if (!raw_) skip_blanks();
  const std::string_view rest =
      std::string_view(bytes_).substr(std::min(bytes_.find_first_not_of(kPgmBlanks, next_), bytes_.size()));
  if (rest.empty() || rest.starts_with("P2") || rest.starts_with("P5")) return;
  fail(fmt::format("the image has more than the {} x {} pixels that its header gives", width_, height_),
       raw_ ? "if it was copied as text, which changes line ends, copy it again as binary" : "correct the header");
}

void PgmFile::fail(const std::string& cause, const std::string& hint) const {
  throw InputError(cause, {.where = path_, .hint = hint});
}

void PgmFile::fail_in_line(const std::string& cause, const std::string& hint) const {
  const auto line = 1 + std::ranges::count(std::string_view(bytes_).substr(0, next_), '\n');
  throw InputError(cause, {.where = fmt::format("{}:{}", path_, line), .hint = hint});
}

}  // namespace vp
