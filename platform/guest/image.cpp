#include "platform/guest/image.h"

#include <fmt/core.h>

#include <algorithm>

namespace vp {

std::optional<Image::Symbol> Image::find(std::string_view symbol) const {
  const auto found = symbols.find(symbol);
  return found == symbols.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> Image::locate(Address pc) const {
  const bool inside = std::ranges::any_of(segments, [&](const Segment& segment) {
    return segment.executable && pc + code_offset - segment.address < segment.size;
  });
  auto label = code_labels.upper_bound(pc);
  if (!inside || label == code_labels.begin()) return std::nullopt;
  --label;
  return pc == label->first ? label->second : fmt::format("{}+{:#x}", label->second, pc - label->first);
}

bool Image::set_words(std::string_view symbol, std::span<const std::uint32_t> words) {
  const std::optional<Symbol> place = find(symbol);
  return place && place->size == words.size_bytes() &&
         set_bytes(place->address, {reinterpret_cast<const std::uint8_t*>(words.data()), words.size_bytes()});
}

bool Image::set_bytes(Address address, std::span<const std::uint8_t> bytes) {
  for (Segment& segment : segments) {
    const Address offset = address - segment.address;
    if (offset >= segment.size || bytes.size() > segment.size - offset) continue;
    segment.bytes.resize(std::max<Address>(segment.bytes.size(), offset + bytes.size()));
    std::ranges::copy(bytes, &segment.bytes[offset]);
    return true;
  }
  return false;
}

std::vector<std::uint8_t> Image::bytes_at(Address address, std::size_t count) const {
  std::vector<std::uint8_t> bytes(count);
  for (const Segment& segment : segments) {
    for (std::size_t index = 0; index < count; ++index) {
      const Address offset = address + index - segment.address;
      if (offset < segment.bytes.size()) bytes[index] = segment.bytes[offset];
    }
  }
  return bytes;
}

std::map<std::string, Image::Symbol> Image::named(std::string_view prefix) const {
  std::map<std::string, Symbol> found;
  for (auto entry = symbols.lower_bound(prefix); entry != symbols.end() && entry->first.starts_with(prefix); ++entry) {
    found[entry->first.substr(prefix.size())] = entry->second;
  }
  return found;
}

}  // namespace vp
