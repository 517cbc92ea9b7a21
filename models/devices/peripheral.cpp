#include "models/devices/peripheral.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "models/bus/archive.h"

namespace vp {
namespace {

constexpr Address kWordSize = sizeof(std::uint32_t);

std::uint32_t read_word(const Register& row, unsigned index) {
  if (row.access == Register::kWriteOnly) return 0;
  return row.on_read ? row.on_read(index) : row.storage[index];
}

/// What the word holds after the write; no value if that has missed every byte of the mask.
std::optional<std::uint32_t> written_word(const Register& row, unsigned index, const WordAccess& access) {
  const std::uint32_t addressed = ~(access.merged(0) ^ access.merged(~0U)) & row.mask;
  if (addressed == 0) return std::nullopt;
  const bool hidden = row.access == Register::kWriteOnly && row.storage != nullptr;
  const std::uint32_t old = hidden ? row.storage[index] : read_word(row, index);
  const std::uint32_t data = access.data & addressed;
  return row.access == Register::kWrite1Clear ? old & ~data : (old & ~addressed) | data;
}

}  // namespace

Peripheral::Peripheral(const sc_core::sc_module_name& name, Clock& clock, Address base, Address size)
    : Block(name, clock),
      base_(base),
      size_(size),
      registers_(this->name()),
      port_("bus", *this, [this](const WordAccess& access) { return serve_debug(access); }) {}

void Peripheral::declare(std::vector<Register> rows) {
  for (Register& row : rows) {
    if ((row.offset | row.bytes | row.stride) % kWordSize != 0 || row.bytes == 0 || row.stride < row.bytes) {
      throw std::invalid_argument(fmt::format(
          "register {} of {} has offset {:#x}, {} bytes and stride {}: each must be a multiple of 4, and the bytes "
          "from 4 up to the stride",
          row.name, name(), row.offset, row.bytes, row.stride));
    }
    const std::size_t words = row.count * row.bytes / kWordSize;
    if (row.storage == nullptr && row.access != kWriteOnly) row.storage = storage_.emplace_back(words).data();
    if (row.storage != nullptr) std::ranges::fill(stored_words_.emplace_back(row.storage, words), row.reset);
    registers_.add(std::move(row));
  }
}

void Peripheral::serialize(Archive& archive) {
  for (const std::span<std::uint32_t> words : stored_words_) archive.bytes(std::as_writable_bytes(words));
}

Cycle Peripheral::tick(Cycle now) {
  while (const WordAccess* access = port_.poll()) {
    const std::uint32_t read_data = serve(*access, Origin::kBus);
    registers_.log(access->address - base_, *access, read_data, now);
    port_.complete(read_data);
  }
  return update(now);
}

std::uint32_t Peripheral::serve(const WordAccess& access, Origin origin) {
  const std::optional<RegisterMap::Place> place = registers_.find(access.address - base_, access.write);
  if (!place || !place->row.permits(access.write)) return 0;
  const Register& row = place->row;
  const unsigned index = (place->index * row.bytes + place->byte) / kWordSize;
  if (!access.write) {
    const std::uint32_t value = read_word(row, index);
    if (row.after_read && origin == Origin::kBus) row.after_read(index);
    return value;
  }
  if (const std::optional<std::uint32_t> value = written_word(row, index, access)) {
    if (row.storage != nullptr) row.storage[index] = *value;
    if (row.on_write) row.on_write(index, *value);
    if (row.after_write && origin == Origin::kBus) row.after_write(index, *value);
  }
  return 0;
}

std::optional<std::uint32_t> Peripheral::serve_debug(const WordAccess& access) {
  if (access.address - base_ >= size_) return std::nullopt;
  if (access.write) wake(clock().now() + 1);  // The outputs must follow the new value.
  return serve(access, Origin::kDebug);
}

}  // namespace vp
