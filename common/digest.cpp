#include "common/digest.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <fstream>
#include <sstream>

namespace vp {
namespace {

std::string hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

Digest& Digest::add(std::string_view piece) {
  hex_ = hash_of(hex_ + hash_of(piece));
  return *this;
}

Digest& Digest::add_file(const std::filesystem::path& path) { return add(read_bytes(path)); }

std::string read_bytes(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

}  // namespace vp
