#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "platform/sim/core_memory.h"

namespace vp::host {

/// Memory as one hart addresses it, between cycles. All but memory, such as a device, throws CallError with EFAULT.
class GuestMemory {
 public:
  /// `satp` is 0 for physical addresses.
  GuestMemory(CoreMemory& memory, unsigned hart, std::uint64_t satp) : memory_(memory), hart_(hart), satp_(satp) {}

  void check(Address address, std::uint64_t count) const;
  std::string read(Address address, std::uint64_t count) const;
  /// Writes nothing unless it can write all.
  void write(Address address, std::string_view bytes) const;
  /// Up to a zero, which must come within `most` bytes.
  std::string text(Address address, std::uint64_t most) const;

  template <std::size_t Count>
  std::array<std::uint64_t, Count> words(Address address) const {
    std::array<std::uint64_t, Count> words{};
    std::memcpy(words.data(), read(address, sizeof words).data(), sizeof words);
    return words;
  }
  template <typename Value>
  void put(Address address, const Value& value) const {
    write(address, {reinterpret_cast<const char*>(&value), sizeof value});
  }

 private:
  /// Calls `visit` with the physical address, the offset and the size of each page's part.
  template <typename Visit>
  void by_pages(Address address, std::uint64_t count, const Visit& visit) const;

  CoreMemory& memory_;
  unsigned hart_;
  std::uint64_t satp_;
};

}  // namespace vp::host
