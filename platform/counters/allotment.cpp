#include "platform/counters/allotment.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "common/input_error.h"
#include "common/suggest.h"
#include "firmware/sdk/include/vp/halt.h"

namespace vp {
namespace {

constexpr Cycle kShortestTurn = 32;
constexpr const char* kMultiplexHint = "sample fewer, or let them take turns with --set sample.multiplex_cycles=500";

bool share_an_evu(const CounterSpec& one, const CounterSpec& other) {
  return one.is_evu() && one.port.number == other.port.number;
}

constexpr std::uint32_t kAllSlots = (1U << VP_EVU_NUM_SLOTS) - 1;

std::uint32_t slots_held(const CounterOwner& owner, const CounterSpec& spec) {
  return spec.is_evu() ? owner.evu_slots >> (VP_EVU_NUM_SLOTS * spec.evu_core()) & kAllSlots : 0;
}

/// A slot that has the event already, or else the highest free one.
std::optional<unsigned> find_slot(const Allotment& allotment, const Allotment::Turn& turn, const CounterSpec& spec,
                                  const std::vector<CounterOwner>& owners) {
  std::uint32_t taken = 0;
  for (const CounterOwner& owner : owners) taken |= slots_held(owner, spec);
  for (const Allotment::Place& place : turn) {
    const CounterSpec& other = allotment.specs[place.spec];
    if (!share_an_evu(spec, other)) continue;
    if (other.event == spec.event) return place.slot;
    taken |= 1U << place.slot;
  }
  const std::uint32_t free = ~taken & kAllSlots;
  return free != 0 ? std::optional<unsigned>(std::bit_width(free) - 1) : std::nullopt;
}

[[noreturn]] void refuse_slot(const Allotment& allotment, const CounterSpec& spec,
                              const std::vector<CounterOwner>& owners) {
  std::vector<std::string> holders;
  for (const CounterOwner& owner : owners) {
    if (slots_held(owner, spec) != 0) holders.push_back(owner.name);
  }
  for (const Allotment::Place& place : allotment.turns.front()) {
    if (share_an_evu(spec, allotment.specs[place.spec])) holders.push_back(allotment.specs[place.spec].name);
  }
  throw InputError(fmt::format("the counter '{}' needs a slot of core {}'s EVU, and all {} are taken", spec.name,
                               spec.evu_core(), VP_EVU_NUM_SLOTS),
                   {.notes = {"they belong to " + name_list(holders)}, .hint = kMultiplexHint});
}

[[noreturn]] void refuse_counter(const Allotment& allotment, const std::vector<CounterOwner>& owners,
                                 std::size_t free) {
  std::vector<std::string> notes;
  notes.reserve(owners.size());
  for (const CounterOwner& owner : owners)
    notes.push_back(fmt::format("{} belong to {}", std::popcount(owner.counters), owner.name));
  throw InputError(fmt::format("sampling needs {} of the APMU's {} counters, and {} are free", allotment.specs.size(),
                               VP_NUM_COUNTERS, free),
                   {.notes = notes, .hint = free == 0 ? "turn it off with --sample 0" : kMultiplexHint});
}

}  // namespace

CounterOwner halt_channels(std::uint32_t cores) { return {"the halt channels", cores << VP_HALT_CHANNEL0}; }

Allotment allot(std::vector<CounterSpec> specs, const std::vector<CounterOwner>& owners, bool may_multiplex) {
  std::vector<unsigned> free;
  for (unsigned counter = VP_NUM_COUNTERS; counter-- > 0;) {
    const auto owns = [counter](const CounterOwner& owner) { return (owner.counters >> counter & 1) != 0; };
    if (std::ranges::none_of(owners, owns)) free.push_back(counter);
  }
  Allotment allotment{std::move(specs), {{}}};
  if (free.empty() || (allotment.specs.size() > free.size() && !may_multiplex))
    refuse_counter(allotment, owners, free.size());

  for (unsigned index = 0; index < allotment.specs.size(); ++index) {
    const CounterSpec& spec = allotment.specs[index];
    auto turn = std::ranges::find_if(allotment.turns, [&](const Allotment::Turn& candidate) {
      return candidate.size() < free.size() && find_slot(allotment, candidate, spec, owners);
    });
    if (turn == allotment.turns.end()) {
      if (!may_multiplex || !find_slot(allotment, {}, spec, owners)) refuse_slot(allotment, spec, owners);
      turn = allotment.turns.emplace(turn);
    }
    turn->push_back({index, free[turn->size()], *find_slot(allotment, *turn, spec, owners)});
  }
  return allotment;
}

void check_sources(const std::vector<CounterSpec>& specs, const ApmuConfig& apmu) {
  for (const CounterSpec& spec : specs) {
    if (!spec.is_evu() || !spec.source || apmu.evu_privilege) continue;
    throw InputError(fmt::format("the counter '{}' selects a privilege mode, which the EVUs do not send", spec.name),
                     {.hint = "set apmu.evu_privilege = true, or remove the counter's source"});
  }
}

Cycle turn_guard_cycles(const ApmuConfig& apmu) {
  constexpr Cycle kPipelineCycles = 4;
  if (!apmu.has_own_clock()) return kPipelineCycles;
  return kPipelineCycles + apmu.ratio().to_soc(apmu.crossing_cycles + apmu.fifo_depth + kPipelineCycles);
}

void check_multiplexing(std::size_t turns, Cycle turn_cycles, Cycle sample_cycles, const ApmuConfig& apmu) {
  const Cycle shortest = std::max(kShortestTurn, 2 * turn_guard_cycles(apmu));
  if (turn_cycles < shortest) {
    throw InputError(fmt::format("a turn of {} cycles is too short to count anything", turn_cycles),
                     {.hint = fmt::format("raise sample.multiplex_cycles to {} or more", shortest)});
  }
  if (turns * turn_cycles > sample_cycles) {
    throw InputError(
        fmt::format("a sample of {} cycles has no room for {} turns of {} cycles", sample_cycles, turns, turn_cycles),
        {.hint = fmt::format("use --sample {} or more, or lower sample.multiplex_cycles", turns * turn_cycles)});
  }
}

}  // namespace vp
