#include "models/core/fast/pmp.h"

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
}

std::uint64_t Pmp::address(unsigned entry) const {
  if (entry >= kEntries) return 0;
  return mode_of(configs_[entry]) == kPowerOfTwo ? addresses_[entry] : addresses_[entry] & ~std::uint64_t{1};
}

void Pmp::set_address(unsigned entry, std::uint64_t value) {
  if (entry < kEntries && (configs_[entry] & kLocked) == 0) addresses_[entry] = value % (1ULL << (kPhysicalBits - 2));
}

bool Pmp::matches(unsigned entry, Address address) const {
  const unsigned mode = mode_of(configs_[entry]);
  if (mode == kOff) return false;
  const Address bound = addresses_[entry] << 2;
  if (mode == kTopOfRange) return address >= (entry == 0 ? 0 : addresses_[entry - 1] << 2) && address < bound;
  return (address ^ bound) % (1ULL << kPhysicalBits) >> (std::countr_one(addresses_[entry]) + 3) == 0;
}

bool Pmp::allows(Address address, Access access, unsigned privilege) const {
  for (unsigned entry = 0; entry < kEntries; ++entry) {
    const bool applies = privilege != isa::kMachine || (configs_[entry] & kLocked) != 0;
    if (applies && matches(entry, address)) return (configs_[entry] & access) != 0;
  }
  return privilege == isa::kMachine;
}

}  // namespace vp::cva6
