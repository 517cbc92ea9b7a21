#include "platform/instruments/snapshot/snapshot_file.h"

#include <fmt/core.h>
#include <zstd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <utility>

#include "common/digest.h"
#include "common/input_error.h"
#include "common/whole_file.h"

namespace vp::snapshot {
namespace {

constexpr std::string_view kSignature = "apmu-vp snapshot, format ";
constexpr const char* kStates = "states";
constexpr const char* kSaveAgain = "save it again with --save";

std::size_t checked_size(std::size_t result) {
  if (ZSTD_isError(result) != 0) throw std::runtime_error(std::string("zstd: ") + ZSTD_getErrorName(result));
  return result;
}

std::string compressed(const std::string& bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(
      checked_size(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), ZSTD_CLEVEL_DEFAULT)));
  packed.shrink_to_fit();
  return packed;
}

/// Piece by piece, so that no memory is spent on a size that the frame only claims.
std::string decompressed(const std::string& packed) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_inBuffer in{packed.data(), packed.size(), 0};
  std::string piece(ZSTD_DStreamOutSize(), '\0');
  std::string bytes;
  for (bool is_whole = false; !is_whole;) {
    ZSTD_outBuffer out{piece.data(), piece.size(), 0};
    is_whole = checked_size(ZSTD_decompressStream(context.get(), &out, &in)) == 0;
    if (!is_whole && in.pos == in.size && out.pos == 0) throw std::runtime_error("a part is cut short");
    bytes.append(piece, 0, out.pos);
  }
  return bytes;
}

void pass_states(Archive& archive, std::vector<SavedState>& states) {
  archive.part(kStates, [&] {
    states.resize(archive.value(static_cast<std::uint16_t>(states.size())));
    for (auto& [identity, parts] : states) archive(identity.soc, identity.programs, identity.firmware, parts);
  });
}

/// Enough for the first line. The file may be anything, of any size. None if it cannot be opened.
std::optional<std::string> first_bytes(const std::filesystem::path& file) {
  constexpr std::size_t kLongestHeading = 40;
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return std::nullopt;
  std::string first(kLongestHeading, '\0');
  first.resize(stream.read(first.data(), kLongestHeading).gcount());
  return first;
}

void check_heading(const std::filesystem::path& file, const std::string& heading) {
  const auto refuse = [&file](const std::string& cause, const char* hint) {
    throw InputError(cause, {.where = file, .hint = hint});
  };
  constexpr const char* kNameOne = "name a file that --save has written";
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(file, error);
  if (error) refuse("cannot read the snapshot: " + error.message(), kNameOne);
  if (std::filesystem::is_directory(status)) refuse("this is a folder, and no snapshot", kNameOne);
  if (!std::filesystem::is_regular_file(status)) refuse("a snapshot must be a plain file", kNameOne);
  const std::optional<std::string> read = first_bytes(file);
  if (!read) refuse(fmt::format("cannot read the snapshot: {}", std::strerror(errno)), kNameOne);

  const std::string& first = *read;
  if (first.empty()) refuse("the snapshot is empty", kSaveAgain);
  if (first.starts_with(heading) || heading.starts_with(first)) return;
  if (!first.starts_with(kSignature)) refuse("this is no snapshot", kNameOne);
  const std::string number = first.substr(kSignature.size(), first.find('\n') - kSignature.size());
  if (number.empty() || number.find_first_not_of("0123456789") != std::string::npos)
    refuse("the snapshot is damaged, as by a transfer that took it for text", "copy it again, byte for byte");
  refuse(fmt::format("the snapshot has format {}, and this vp reads format {}", number, kFormat), kSaveAgain);
}

std::string heading_line() { return fmt::format("{}{}\n", kSignature, kFormat); }

}  // namespace

SavedState::SavedState(Identity identity, Archive& saved) : identity(std::move(identity)) {
  for (const auto& [name, bytes] : std::exchange(saved.parts(), {})) parts[name] = compressed(bytes);
}

Archive::Parts SavedState::unpack() const {
  Archive::Parts unpacked;
  for (const auto& [name, packed] : parts) unpacked[name] = decompressed(packed);
  return unpacked;
}

std::string SavedState::digest() const {
  Digest digest = Digest().add(identity.firmware);
  for (const auto& [name, packed] : parts) digest.add(name).add(packed);
  return digest.hex();
}

void write_snapshot(const std::filesystem::path& file, std::vector<SavedState> states) {
  Archive archive;
  pass_states(archive, states);
  std::string content = heading_line() + archive.parts().at(kStates);
  content += Digest().add(content).hex();
  write_with_folders(file, content);
}

std::vector<SavedState> read_snapshot(const std::filesystem::path& file) {
  const std::string heading = heading_line();
  check_heading(file, heading);
  std::string content = read_bytes(file);
  const std::size_t seal_bytes = Digest().add(heading).hex().size();
  const std::size_t sealed = content.size() - seal_bytes;
  if (content.size() < heading.size() + seal_bytes ||
      !content.ends_with(Digest().add(std::string_view(content).substr(0, sealed)).hex())) {
    throw InputError("the snapshot is damaged or cut short: its checksum is wrong",
                     {.where = file, .hint = "copy it again, or " + std::string(kSaveAgain)});
  }
  content.erase(sealed).erase(0, heading.size());
  Archive::Parts whole;
  whole[kStates] = std::move(content);
  Archive archive(std::move(whole));
  std::vector<SavedState> states;
  try {
    pass_states(archive, states);
  } catch (const std::runtime_error&) {
    states.clear();
  }
  if (states.empty())
    throw InputError("the snapshot is damaged: it has no state that can be read", {.where = file, .hint = kSaveAgain});
  return states;
}

bool may_be_replaced(const std::filesystem::path& file) {
  const std::optional<std::string> first = first_bytes(file);
  return first && (first->empty() || first->starts_with(kSignature));
}

}  // namespace vp::snapshot
