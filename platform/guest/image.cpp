#include "platform/guest/image.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace vp {

std::optional<Image::Symbol> Image::find(std::string_view symbol) const {
  const auto found = symbols.find(symbol);
  return found == symbols.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> Image::locate(Address pc) const {
  const bool inside = std::ranges::any_of(
      segments, [&](const Segment& segment) { return segment.executable && pc - segment.address < segment.size; });
  auto label = code_labels.upper_bound(pc);
  if (!inside || label == code_labels.begin()) return std::nullopt;
  --label;
  return pc == label->first ? label->second : fmt::format("{}+{:#x}", label->second, pc - label->first);
}

bool Image::set_words(std::string_view symbol, std::span<const std::uint32_t> words) {
  const std::optional<Symbol> place = find(symbol);
  if (!place || place->size != words.size_bytes()) return false;
  for (Segment& segment : segments) {
    const Address offset = place->address - segment.address;
    if (offset >= segment.size || place->size > segment.size - offset) continue;
    segment.bytes.resize(std::max<Address>(segment.bytes.size(), offset + place->size));
    std::memcpy(&segment.bytes[offset], words.data(), place->size);
    return true;
  }
  return false;
}

}  // namespace vp
