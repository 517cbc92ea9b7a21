#pragma once

#include <cstdint>
#include <optional>

#include "models/bus/cycle.h"

namespace vp::gdb {

/// The physical address under `satp`, whatever the page's permissions; none if it has no page. `read_entry` gives the
/// 8 bytes at a physical address.
template <typename ReadEntry>
std::optional<Address> translate_sv39(std::uint64_t satp, Address address, const ReadEntry& read_entry) {
  constexpr unsigned kPageBits = 12;
  constexpr unsigned kLevelBits = 9;
  constexpr unsigned kAddressBits = 39;
  constexpr unsigned kFlagBits = 10;
  constexpr std::uint64_t kPageNumbers = 1ULL << 44;
  constexpr std::uint64_t kValid = 0x1;
  constexpr std::uint64_t kReadableOrExecutable = 0xA;
  if (satp >> 60 == 0) return address;
  if (const Address top = address >> (kAddressBits - 1); top != 0 && top != kNever >> (kAddressBits - 1))
    return std::nullopt;

  Address base = satp % kPageNumbers << kPageBits;
  for (unsigned shift = kAddressBits - kLevelBits; shift >= kPageBits; shift -= kLevelBits) {
    const std::uint64_t entry = read_entry(base + (address >> shift) % (1U << kLevelBits) * sizeof entry);
    if ((entry & kValid) == 0) break;
    base = (entry >> kFlagBits) % kPageNumbers << kPageBits;
    if ((entry & kReadableOrExecutable) != 0) return base + address % (Address{1} << shift);
  }
  return std::nullopt;
}

}  // namespace vp::gdb
