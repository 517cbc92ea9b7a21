#include "platform/guest/image.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace vp {

std::optional<Image::Symbol> Image::find(std::string_view symbol) const {
  const auto found = symbols.find(symbol);
  return found == symbols.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Address> Image::linked_pc(Address pc) const {
  std::optional<Address> linked;
  for (const Segment& segment : segments) {
    if (!segment.executable) continue;
    if (segment.runs_at(pc)) return pc;
    if (pc + code_offset - segment.address < segment.size) linked = pc + code_offset + segment.run_offset;
  }
  return linked;
}

Address Image::loaded_pc(Address linked) const {
  for (const Segment& segment : segments) {
    if (segment.executable && segment.runs_at(linked)) return linked - segment.run_offset - code_offset;
  }
  return linked;
}

std::optional<std::string> Image::locate(Address pc) const {
  const std::optional<Address> linked = linked_pc(pc);
  auto label = code_labels.upper_bound(linked.value_or(0));
  if (!linked || label == code_labels.begin()) return std::nullopt;
  --label;
  return linked == label->first ? label->second : fmt::format("{}+{:#x}", label->second, *linked - label->first);
}

std::uint32_t Image::code_word(Address pc) const {
  const Address linked = linked_pc(pc).value_or(pc);
  std::uint32_t word = 0;
  for (const Segment& segment : segments) {
    const Address offset = linked - segment.run_address();
    if (segment.executable && offset < segment.bytes.size())
      std::memcpy(&word, &segment.bytes[offset], std::min<Address>(sizeof word, segment.bytes.size() - offset));
  }
  return word;
}

std::vector<Address> Image::physical_addresses(Address linked) const {
  std::vector<Address> addresses;
  for (const Segment& segment : segments) {
    if (!segment.copied && segment.runs_at(linked)) addresses.push_back(linked - segment.run_offset);
  }
  if (addresses.empty()) addresses.push_back(linked);
  return addresses;
}

bool Image::set_words(std::string_view symbol, std::span<const std::uint32_t> words) {
  const std::optional<Symbol> place = find(symbol);
  return place && place->size == words.size_bytes() &&
         set_bytes(place->address, {reinterpret_cast<const std::uint8_t*>(words.data()), words.size_bytes()});
}

bool Image::set_bytes(Address linked, std::span<const std::uint8_t> bytes) {
  bool is_set = false;
  for (Segment& segment : segments) {
    const Address offset = linked - segment.run_address();
    if (offset >= segment.size || bytes.size() > segment.size - offset) continue;
    // The room for a copy stays empty: something else may be loaded there.
    if (is_set && segment.bytes.empty()) continue;
    segment.bytes.resize(std::max<Address>(segment.bytes.size(), offset + bytes.size()));
    std::ranges::copy(bytes, &segment.bytes[offset]);
    is_set = true;
  }
  return is_set;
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
