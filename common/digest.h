#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace vp {

/// A 128-bit name for a sequence of pieces, to cache by content. It is no defence against a forger.
class Digest {
 public:
  Digest& add(std::string_view piece);
  Digest& add(std::span<const std::uint8_t> piece) {
    return add({reinterpret_cast<const char*>(piece.data()), piece.size()});
  }
  Digest& add(std::uint64_t number) { return add(std::to_string(number)); }
  /// A file that cannot be read counts as empty.
  Digest& add_file(const std::filesystem::path& path);
  const std::string& hex() const { return hex_; }

 private:
  std::string hex_;
};

/// All of a file's bytes; none if it cannot be read.
std::string read_bytes(const std::filesystem::path& path);

/// Of the running program's file, which is read once.
Digest program_digest();

}  // namespace vp
