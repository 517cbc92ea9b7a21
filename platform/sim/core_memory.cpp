#include "platform/sim/core_memory.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace vp {
namespace {

Address line_address(Address address) { return address & ~Address{kL1LineBytes - 1}; }

}  // namespace

bool is_plain_memory(Address physical) {
  return physical - VP_DRAM_BASE < VP_DRAM_SIZE || physical - VP_SRAM_BASE < VP_SRAM_SIZE;
}

void CoreMemory::yield_to_new_stores() {
  for (unsigned hart = 0; hart < soc_.cores(); ++hart) {
    const CoreHistory& history = tile(hart).history();
    std::uint64_t& seen = stores_.at(hart).seen;
    // While lines settle, the clock stops in each cycle, so the history has all that are new.
    for (; seen < history.store_count && is_settling(); ++seen) {
      const Store& store = history.store(seen);
      if (const auto line = settling_.find(line_address(store.address)); line != settling_.end())
        line->second.bytes &= ~(((1U << store.bytes) - 1) << store.address % kL1LineBytes);
    }
    seen = history.store_count;
  }
}

template <typename Visit>
void CoreMemory::visit_waiting_bytes(unsigned hart, const Visit& visit) {
  const CoreHistory& history = tile(hart).history();
  const std::uint64_t waiting = history.store_count - tile(hart).stores_performed();
  for (std::uint64_t age = std::min(waiting, CoreHistory::kStores); age != 0; --age) {
    const Store& store = history.store(history.store_count - age);
    for (unsigned byte = 0; byte < store.bytes; ++byte)
      visit(store.address + byte, static_cast<std::uint8_t>(store.value >> 8 * byte));
  }
}

bool CoreMemory::read(unsigned hart, Address address, std::span<std::uint8_t> bytes) {
  if (!tile(hart).peek(address, bytes)) return false;
  yield_to_new_stores();
  const auto overlay = [&](Address at, std::uint8_t byte) {
    if (at - address < bytes.size()) bytes[at - address] = byte;
  };
  // Its own stores come last.
  for (unsigned offset = 1; offset <= soc_.cores(); ++offset)
    visit_waiting_bytes((hart + offset) % soc_.cores(), overlay);
  for (auto line = settling_.lower_bound(line_address(address));
       line != settling_.end() && line->first < address + bytes.size(); ++line) {
    for (unsigned byte = 0; byte < kL1LineBytes; ++byte) {
      if ((line->second.bytes >> byte & 1) != 0) overlay(line->first + byte, line->second.data.at(byte));
    }
  }
  return true;
}

bool CoreMemory::write_behind_caches(Address address, std::span<const std::uint8_t> bytes) {
  std::vector<std::uint8_t> data(bytes.begin(), bytes.end());
  return debug_transfer(*soc_.memory.ccu.out().operator->(), kWrite, address, data);
}

void CoreMemory::patch_data_caches(Address address, std::span<const std::uint8_t> bytes) {
  for (unsigned hart = 0; hart < soc_.cores(); ++hart) tile(hart).patch_data_cache(address, bytes);
}

void CoreMemory::keep_writing(Address address, std::span<const std::uint8_t> bytes) {
  yield_to_new_stores();
  const auto keep = [&](Address at, std::uint8_t /*older*/) {
    if (at - address >= bytes.size()) return;
    SettlingLine& line = settling_[line_address(at)];
    line.data.at(at % kL1LineBytes) = bytes[at - address];
    line.bytes |= 1U << at % kL1LineBytes;
  };
  for (unsigned hart = 0; hart < soc_.cores(); ++hart) {
    stores_.at(hart).before_write = tile(hart).stores_committed();
    visit_waiting_bytes(hart, keep);
  }
  for (std::size_t index = 0; index < bytes.size() && is_plain_memory(address); ++index) keep(address + index, 0);
}

bool CoreMemory::write(Address address, std::span<const std::uint8_t> bytes) {
  if (!write_behind_caches(address, bytes)) return false;
  for (unsigned hart = 0; hart < soc_.cores(); ++hart) {
    for (std::size_t index = 0; index < bytes.size(); ++index) tile(hart).patch_caches(address + index, bytes[index]);
  }
  if (soc_.clock.elapsed() == 0) return true;
  keep_writing(address, bytes);
  soc_.clock.stop();
  return true;
}

bool CoreMemory::write_between_cycles(Address address, std::span<const std::uint8_t> bytes) {
  if (!write_behind_caches(address, bytes)) return false;
  patch_data_caches(address, bytes);
  keep_writing(address, bytes);
  return true;
}

void CoreMemory::settle() {
  yield_to_new_stores();
  bool settled = true;
  for (unsigned hart = 0; hart < soc_.cores(); ++hart) {
    std::optional<std::uint64_t>& older = stores_.at(hart).before_write;
    if (older && tile(hart).stores_performed() >= *older && tile(hart).data_cache_idle()) older.reset();
    settled &= !older;
  }
  for (const auto& [address, line] : settling_) {
    for (std::uint32_t left = line.bytes; left != 0;) {
      const unsigned first = std::countr_zero(left);
      const auto run = std::span(line.data).subspan(first, std::countr_one(left >> first));
      write_behind_caches(address + first, run);
      patch_data_caches(address + first, run);
      left &= ~0U << (first + run.size());
    }
  }
  if (settled) settling_.clear();
}

std::optional<Address> CoreMemory::translate(unsigned hart, std::uint64_t satp, Address address) {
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
    std::uint64_t entry = 0;
    read(hart, base + (address >> shift) % (1U << kLevelBits) * sizeof entry,
         {reinterpret_cast<std::uint8_t*>(&entry), sizeof entry});
    if ((entry & kValid) == 0) break;
    base = (entry >> kFlagBits) % kPageNumbers << kPageBits;
    if ((entry & kReadableOrExecutable) != 0) return base + address % (Address{1} << shift);
  }
  return std::nullopt;
}

}  // namespace vp
