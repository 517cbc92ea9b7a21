#include "models/core/tile.h"

#include <fmt/core.h>

#include <vector>

#include "firmware/sdk/include/vp/regs.h"

namespace vp {
namespace {

std::vector<Register> evu_register_table() {
  std::vector<Register> rows = {
      {.name = "MILESTONE", .offset = VP_EVU_MILESTONE0, .count = VP_EVU_NUM_MILESTONES, .bytes = 8}};
  for (unsigned slot = 0; slot < VP_EVU_NUM_SLOTS; ++slot) {
    rows.push_back({.name = fmt::format("SLOT[{}]", slot), .offset = VP_EVU_SLOT0 - 4 * slot});
  }
  return rows;
}

}  // namespace

Tile::Tile(const sc_core::sc_module_name& name, Clock& clock, unsigned hart)
    : Block(name, clock), hart_(hart), evu_map_(fmt::format("evu{}", hart), evu_register_table()) {}

void Tile::complete_evu(const WordAccess& access, std::uint32_t read_data) {
  evu_map_.log(evu_word_of(access) * sizeof(std::uint32_t), access, read_data, clock().now());
  evu_port_.complete(read_data);
}

unsigned Tile::evu_word_of(const WordAccess& access) {
  return (access.address - VP_EVU_BASE) % VP_EVU_STRIDE / sizeof(std::uint32_t);
}

bool Tile::read_interrupts(Cycle now) {
  bool changed = false;
  const auto read = [&](Input<InterruptLines>& input, std::uint8_t& pin, unsigned lines_per_hart) {
    while (const std::optional<InterruptLines> lines = input.take(now)) {
      const auto level = static_cast<std::uint8_t>(*lines >> (lines_per_hart * hart_) & ((1U << lines_per_hart) - 1));
      changed |= std::exchange(pin, level) != level;
    }
  };
  read(external_interrupts, interrupts_.external, 2);
  read(software_interrupts, interrupts_.software, 1);
  read(timer_interrupts, interrupts_.timer, 1);
  return changed;
}

bool Tile::peek(Address address, std::span<std::uint8_t> data) {
  return debug_transfer(*bus_.socket.operator->(), kRead, address, data);
}

void Tile::overlay(Payload& read) const {
  overlay_in_flight(read);
  const Address end = read.get_address() + read.get_data_length();
  for (Address line = read.get_address() & ~Address{kL1LineBytes - 1}; line < end; line += kL1LineBytes) {
    if (const std::optional<CachedLine> cached = cached_line(line)) copy_overlap(read, line, cached->data);
  }
}

}  // namespace vp
