// Saves and restores the SoC.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "models/bus/archive.h"
#include "models/core/core_state.h"
#include "platform/soc/soc.h"

namespace vp {

bool Soc::is_at_rest(std::span<const unsigned> started_harts) {
  const auto has_state = [this](unsigned hart) { return core(hart).tile.frozen_state().has_value(); };
  return std::ranges::all_of(started_harts, has_state) && peek32(VP_LLC_CONFIG_BASE + VP_LLC_FLUSH) == 0 &&
         apmu.can_be_saved();
}

void Soc::serialize(Archive& archive) {
  for (unsigned hart = 0; hart < cores(); ++hart) {
    archive.part(fmt::format("core{}", hart), [&] {
      Tile& tile = core(hart).tile;
      const std::optional<CoreState> state = archive.value(tile.frozen_state());
      if (archive.restores() && state) tile.restore(*state);
    });
  }
  if (!archive.restores()) write_caches_through();
  archive.part("dram", [&] { memory.dram.serialize(archive); });
  archive.part("llc", [&] { serialize_llc(archive); });
  for (Ram* ram : {&memory.sram, &fll_, &pads_, &iopmp_})
    archive.part(ram->basename(), [&] { ram->serialize(archive); });
  for (Peripheral* device : std::array<Peripheral*, 5>{&clint, &plic, &uart, &mailbox_, &llc_counters_})
    archive.part(device->basename(), [&] { device->serialize(archive); });
  archive.part(monitor_part("registers"), [&] {
    apmu.serialize(archive);
    for (Address offset = 0; offset < Address{VP_EVU_STRIDE} * cores(); offset += sizeof(std::uint32_t))
      serialize_word(archive, VP_EVU_BASE + offset);
  });
}

void Soc::serialize_word(Archive& archive, Address address) {
  const std::uint32_t present = peek32(address);
  if (const std::uint32_t saved = archive.value(present); saved != present) poke32(address, saved);
}

void Soc::serialize_llc(Archive& archive) {
  constexpr Address kScratchpadWays = VP_LLC_CONFIG_BASE + VP_LLC_SCRATCHPAD_WAYS;
  for (const Address address : {VP_LLC_CACHED_START, VP_LLC_CACHED_END, VP_LLC_SCRATCHPAD_START})
    serialize_word(archive, address);
  for (Address source = 0; source < VP_LLC_NUM_SOURCES; source += 2)
    serialize_word(archive, VP_LLC_CONFIG_BASE + VP_LLC_WAY_MASK + 2 * source);
  serialize_word(archive, kScratchpadWays);

  std::vector<std::uint8_t> way(std::size_t{peek32(VP_LLC_CONFIG_BASE + VP_LLC_NUM_SETS)} * kLlcLineBytes);
  for (std::uint32_t ways = peek32(kScratchpadWays); ways != 0; ways &= ways - 1) {
    const Address offset = std::countr_zero(ways) * way.size();
    if (offset >= VP_LLC_SCRATCHPAD_SIZE) break;
    const std::span bytes = std::span(way).first(std::min<Address>(way.size(), VP_LLC_SCRATCHPAD_SIZE - offset));
    // The crossbar may not route the window, which the guest can move.
    const auto move = [&](Channel channel) {
      check(debug_transfer(memory.llc.bus().get_base_interface(), channel, peek32(VP_LLC_SCRATCHPAD_START) + offset,
                           bytes),
            "the LLC refused an access to its scratchpad");
    };
    if (!archive.restores()) move(kRead);
    archive.bytes(std::as_writable_bytes(bytes));
    if (archive.restores()) move(kWrite);
  }
}

void Soc::write_caches_through() {
  const Address scratchpad = peek32(VP_LLC_SCRATCHPAD_START);
  std::array<std::uint8_t, Memory::kPageBytes> bytes{};
  for (const Address page : memory.dram.touched_pages()) {
    if (page - scratchpad < VP_LLC_SCRATCHPAD_SIZE) continue;
    check(core(0).tile.peek(page, bytes) && debug_transfer(memory.dram.bus().get_base_interface(), kWrite, page, bytes),
          "debug transport was refused");
  }
}

}  // namespace vp
