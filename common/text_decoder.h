#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

struct UConverter;

namespace vp {

/// Turns a file's bytes into UTF-8, piece by piece. Its signature (byte-order mark) names the encoding, and is dropped.
/// Without one it is UTF-8, which passes unchanged.
class TextDecoder {
 public:
  explicit TextDecoder(std::string file) : file_(std::move(file)) {}

  /// A character may be split between two pieces, but the signature may not. Throws InputError.
  std::string decode(std::string piece, bool is_last);

 private:
  std::string file_;
  /// Empty before the first piece.
  std::string encoding_;
  std::shared_ptr<UConverter> converter_;
};

/// Files that were joined have a signature in the middle too.
std::string_view without_signatures(std::string_view line);

bool is_utf8(std::string_view text);

}  // namespace vp
