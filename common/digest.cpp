#include "common/digest.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <cerrno>
#include <memory>
#include <new>

#include "common/file_descriptor.h"

namespace vp {
namespace {

std::string hex_of(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

std::string hash_of(std::string_view bytes) { return hex_of(XXH3_128bits(bytes.data(), bytes.size())); }

template <typename Take>
void read_pieces(const std::filesystem::path& path, Take take) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 65536> piece;
  for (ssize_t size = 0; (size = TEMP_FAILURE_RETRY(read(file.get(), piece.data(), piece.size()))) > 0;)
    take(std::string_view(piece.data(), size));
}

}  // namespace

Digest& Digest::add(std::string_view piece) {
  hex_ = hash_of(hex_ + hash_of(piece));
  return *this;
}

// In pieces, since the pages for a copy of `vp` would cost ten times as much as its hash.
Digest& Digest::add_file(const std::filesystem::path& path) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_128bits_reset(state.get());
  read_pieces(path, [&state](std::string_view piece) { XXH3_128bits_update(state.get(), piece.data(), piece.size()); });
  hex_ = hash_of(hex_ + hex_of(XXH3_128bits_digest(state.get())));
  return *this;
}

std::string read_bytes(const std::filesystem::path& path) {
  std::string bytes;
  read_pieces(path, [&bytes](std::string_view piece) { bytes += piece; });
  return bytes;
}

Digest program_digest() {
  static const Digest kProgram = Digest().add_file("/proc/self/exe");
  return kProgram;
}

}  // namespace vp
