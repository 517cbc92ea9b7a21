#include "platform/guest/semihosting_sites.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>
#include <vector>

namespace vp {
namespace {

using CallSequence = std::array<std::uint32_t, 3>;

/// slli zero, zero, 31; ebreak; srai zero, zero, 7.
constexpr CallSequence kSemihostingCall = {0x01F01013, 0x00100073, 0x40705013};
constexpr CallSequence kReplacedCall = {kSemihostingCall[0], kSemihostingFence, 0x00050513};

std::vector<std::size_t> semihosting_offsets(const Image::Segment& segment) {
  if (!segment.executable) return {};
  const std::string_view code(reinterpret_cast<const char*>(segment.bytes.data()), segment.bytes.size());
  const std::string_view call(reinterpret_cast<const char*>(kSemihostingCall.data()), sizeof kSemihostingCall);
  std::vector<std::size_t> offsets;
  for (std::size_t at = code.find(call); at != std::string_view::npos; at = code.find(call, at + 1)) {
    if ((segment.address + at) % 2 == 0) offsets.push_back(at);
  }
  return offsets;
}

}  // namespace

bool uses_semihosting(const Image& image) {
  return std::ranges::any_of(image.segments,
                             [](const Image::Segment& segment) { return !semihosting_offsets(segment).empty(); });
}

void replace_semihosting_calls(Image& image) {
  for (Image::Segment& segment : image.segments) {
    for (const std::size_t offset : semihosting_offsets(segment))
      std::memcpy(&segment.bytes[offset], kReplacedCall.data(), sizeof kReplacedCall);
  }
}

}  // namespace vp
