#include "models/core/fast/pmp.h"

#include <algorithm>
#include <bit>

#include "models/isa/encoding.h"

namespace vp::cva6 {
namespace {

enum Mode : unsigned { kOff, kTopOfRange, kFourBytes, kPowerOfTwo };
constexpr std::uint8_t kLocked = 0x80;
constexpr unsigned kPhysicalBits = 56;

unsigned mode_of(std::uint8_t config) { return isa::field(config, 4, 3); }

}  // namespace

std::uint64_t Pmp::configs() const { return std::bit_cast<std::uint64_t>(configs_); }

void Pmp::set_configs(std::uint64_t value) {
  for (unsigned entry = 0; entry < kEntries; ++entry) {
    const auto config = static_cast<std::uint8_t>(value >> 8 * entry);
    const bool legal = mode_of(config) != kFourBytes && (config & (kRead | kWrite)) != kWrite;
    if (legal && (configs_[entry] & kLocked) == 0) configs_[entry] = config;
  }
  update_ranges();
}

std::uint64_t Pmp::address(unsigned entry) const {
  if (entry >= kEntries) return 0;
  return mode_of(configs_[entry]) == kPowerOfTwo ? addresses_[entry] : addresses_[entry] & ~std::uint64_t{1};
}

void Pmp::set_address(unsigned entry, std::uint64_t value) {
  if (entry < kEntries && (configs_[entry] & kLocked) == 0) addresses_[entry] = value % (1ULL << (kPhysicalBits - 2));
  update_ranges();
}

void Pmp::update_ranges() {
  for (unsigned entry = 0; entry < kEntries; ++entry) {
    const unsigned mode = mode_of(configs_[entry]);
    const Address bound = addresses_[entry] << 2;
    const Address below = entry == 0 ? 0 : addresses_[entry - 1] << 2;
    const Address bytes = Address{8} << std::countr_one(addresses_[entry]);
    ranges_[entry] = mode == kOff          ? Range{}
                     : mode == kTopOfRange ? Range{below, std::max(bound, below) - below}
                                           : Range{bound & ~(bytes - 1), bytes};
  }
}

bool Pmp::is_uniform(Address base, Address bytes) const {
  const auto splits = [&](Address bound) { return bound > base && bound < base + bytes; };
  return std::ranges::none_of(ranges_,
                              [&](const Range& one) { return splits(one.base) || splits(one.base + one.bytes); });
}

bool Pmp::allows(Address address, Access access, unsigned privilege) const {
  for (unsigned entry = 0; entry < kEntries; ++entry) {
    if (address - ranges_[entry].base >= ranges_[entry].bytes) continue;
    if (privilege != isa::kMachine || (configs_[entry] & kLocked) != 0) return (configs_[entry] & access) != 0;
  }
  return privilege == isa::kMachine;
}

}  // namespace vp::cva6
