#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "platform/workloads/vision/plane.h"

namespace vp {

/// A grey image in Netpbm's plain (P2) or raw (P5) format, of up to 16 bits. All faults are thrown as InputError.
class PgmFile {
 public:
  /// Reads the header.
  explicit PgmFile(std::string path);

  int width() const { return width_; }
  int height() const { return height_; }
  /// With white as 255, whatever it is in the file.
  Plane pixels() &&;

 private:
  void load();
  void skip_comment();
  void skip_blanks();
  int read_number(std::string_view what, int least, int most);
  void find_raw_pixels();
  int read_raw_pixel();
  void check_rest();
  [[noreturn]] void fail(const std::string& cause, const std::string& hint) const;
  [[noreturn]] void fail_in_line(const std::string& cause, const std::string& hint) const;

  std::string path_;
  std::string bytes_;
  std::size_t next_ = 0;
  bool raw_ = false;
  int width_ = 0;
  int height_ = 0;
  int white_ = 0;
};

}  // namespace vp
