#include "models/memory/llc_directory.h"

#include <bit>
#include <utility>

#include "models/bus/check.h"

namespace vp {
namespace {

constexpr std::uint32_t kNoLine = ~0U;

}  // namespace

LlcDirectory::LlcDirectory(const LlcConfig& config)
    : ways_(config.ways), sets_(config.sets), tags_(std::size_t{config.sets} * config.ways, kNoLine) {
  check(std::has_single_bit(config.ways) && config.ways >= 2 && config.ways <= 16, "the LLC has 2, 4, 8 or 16 ways");
  check(std::has_single_bit(config.sets), "the LLC's sets are a power of two");
}

LlcDirectory::Placement LlcDirectory::access(Address address, bool write, std::uint32_t forbidden) {
  const auto line = static_cast<std::uint32_t>(address / kLlcLineBytes);
  Placement placement{.set = set_of(address)};
  Set& set = sets_[placement.set];
  std::uint32_t* tags = &tags_[std::size_t{placement.set} * ways_];

  while (placement.way < ways_ && tags[placement.way] != line) ++placement.way;
  placement.hit = placement.way < ways_;
  if (!placement.hit) {
    const std::uint32_t all = (1U << ways_) - 1;
    placement.way = choose_victim(set, (all & ~forbidden) != 0 ? all & ~forbidden : all);
    placement.evict = (set.dirty >> placement.way & 1) != 0;
    placement.victim = Address{tags[placement.way]} * kLlcLineBytes;
    tags[placement.way] = line;
    set.valid |= 1U << placement.way;
    set.dirty &= ~(1U << placement.way);
  }
  if (write) set.dirty |= 1U << placement.way;
  touch(set, placement.way);
  return placement;
}

LlcDirectory::Placement LlcDirectory::flush(unsigned set_index, unsigned way) {
  Set& set = sets_[set_index];
  const std::uint32_t line = std::exchange(tags_[std::size_t{set_index} * ways_ + way], kNoLine);
  const bool dirty = (set.dirty >> way & 1) != 0;
  set.valid &= ~(1U << way);
  set.dirty &= ~(1U << way);
  return {.set = set_index, .way = way, .hit = true, .evict = dirty, .victim = Address{line} * kLlcLineBytes};
}

unsigned LlcDirectory::choose_victim(const Set& set, std::uint32_t permitted) const {
  const std::uint32_t empty = permitted & ~set.valid;
  unsigned node = 1;
  unsigned first = 0;
  for (unsigned half = ways_ / 2; half > 0; half /= 2) {
    // As on the board, the last level looks only at the mask.
    const std::uint32_t wanted = empty != 0 && half > 1 ? empty : permitted;
    const std::uint32_t lower_ways = ((1U << half) - 1) << first;
    bool upper = (set.tree >> node & 1) == 0;
    if ((wanted & (upper ? lower_ways << half : lower_ways)) == 0) upper = !upper;
    node = 2 * node + (upper ? 1 : 0);
    first += upper ? half : 0;
  }
  return first;
}

void LlcDirectory::touch(Set& set, unsigned way) const {
  for (unsigned node = ways_ + way; node > 1; node /= 2) {
    set.tree = (set.tree & ~(1U << (node / 2))) | (node % 2) << (node / 2);
  }
}

}  // namespace vp
