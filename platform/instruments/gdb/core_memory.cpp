#include "platform/instruments/gdb/core_memory.h"

#include <vector>

namespace vp::gdb {

bool is_plain_memory(Address physical) {
  return physical - VP_DRAM_BASE < VP_DRAM_SIZE || physical - VP_SRAM_BASE < VP_SRAM_SIZE;
}

void CoreMemory::note_store(unsigned hart, const Store& store) {
  StoreHistory& history = stores_.at(hart);
  history.last.at(history.count++ % history.last.size()) = store;
  settling_.erase(settling_.lower_bound(store.address), settling_.lower_bound(store.address + store.bytes));
}

template <typename Visit>
void CoreMemory::visit_waiting_bytes(unsigned hart, const Visit& visit) {
  const StoreHistory& history = stores_.at(hart);
  const std::uint64_t waiting = tile(hart).stores_committed() - tile(hart).stores_performed();
  for (std::uint64_t age = std::min({waiting, history.count, history.last.size()}); age != 0; --age) {
    const Store& store = history.last.at((history.count - age) % history.last.size());
    for (unsigned byte = 0; byte < store.bytes; ++byte)
      visit(store.address + byte, static_cast<std::uint8_t>(store.value >> 8 * byte));
  }
}

bool CoreMemory::read(unsigned hart, Address address, std::span<std::uint8_t> bytes) {
  if (!tile(hart).peek(address, bytes)) return false;
  const auto overlay = [&](Address at, std::uint8_t byte) {
    if (at - address < bytes.size()) bytes[at - address] = byte;
  };
  // Its own stores come last.
  for (unsigned offset = 1; offset <= VP_NUM_CORES; ++offset)
    visit_waiting_bytes((hart + offset) % VP_NUM_CORES, overlay);
  for (const auto& [at, byte] : settling_) overlay(at, byte);
  return true;
}

bool CoreMemory::poke(Address address, std::span<const std::uint8_t> bytes) {
  std::vector<std::uint8_t> data(bytes.begin(), bytes.end());
  if (!debug_transfer(*soc_.memory.ccu.out().operator->(), kWrite, address, data)) return false;
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    for (std::size_t index = 0; index < bytes.size(); ++index) tile(hart).patch_caches(address + index, bytes[index]);
  }
  return true;
}

bool CoreMemory::write(Address address, std::span<const std::uint8_t> bytes) {
  if (!poke(address, bytes)) return false;
  if (soc_.clock.elapsed() == 0) return true;
  const auto repeat = [&](Address at, std::uint8_t /*older*/) {
    if (at - address < bytes.size()) settling_[at] = bytes[at - address];
  };
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    stores_.at(hart).before_write = tile(hart).stores_committed();
    visit_waiting_bytes(hart, repeat);
  }
  for (std::size_t index = 0; index < bytes.size() && is_plain_memory(address); ++index) repeat(address + index, 0);
  soc_.clock.stop();
  return true;
}

void CoreMemory::settle() {
  bool settled = true;
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    std::optional<std::uint64_t>& older = stores_.at(hart).before_write;
    if (older && tile(hart).stores_performed() >= *older && tile(hart).data_cache_idle()) older.reset();
    settled &= !older;
  }
  for (const auto& [address, byte] : settling_) poke(address, {&byte, 1});
  if (settled) settling_.clear();
}

}  // namespace vp::gdb
