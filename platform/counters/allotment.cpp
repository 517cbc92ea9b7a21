#include "platform/counters/allotment.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "common/input_error.h"
#include "common/suggest.h"

namespace vp {
namespace {

constexpr Cycle kShortestTurn = 32;
constexpr const char* kMultiplexHint = "sample fewer, or let them take turns with --set sample.multiplex_cycles=500";

bool share_an_evu(const CounterSpec& one, const CounterSpec& other) { return one.is_evu() && one.port == other.port; }

/// A slot that has the event already, or else the highest free one.
std::optional<unsigned> find_slot(const Allotment& allotment, const Allotment::Turn& turn, const CounterSpec& spec) {
  unsigned taken = 0;
  for (const Allotment::Place& place : turn) {
    const CounterSpec& other = allotment.specs[place.spec];
    if (!share_an_evu(spec, other)) continue;
    if (other.event == spec.event) return place.slot;
    taken = std::max(taken, VP_EVU_NUM_SLOTS - place.slot);
  }
  return taken < VP_EVU_NUM_SLOTS ? std::optional(VP_EVU_NUM_SLOTS - 1 - taken) : std::nullopt;
}

[[noreturn]] void refuse_slot(const Allotment& allotment, const CounterSpec& spec) {
  std::vector<std::string> holders;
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
      return candidate.size() < free.size() && find_slot(allotment, candidate, spec);
    });
    if (turn == allotment.turns.end()) {
      if (!may_multiplex) refuse_slot(allotment, spec);
      turn = allotment.turns.emplace(turn);
    }
    turn->push_back({index, free[turn->size()], *find_slot(allotment, *turn, spec)});
  }
  return allotment;
}

void check_multiplexing(std::size_t turns, Cycle turn_cycles, Cycle sample_cycles) {
  if (turn_cycles < kShortestTurn) {
    throw InputError(fmt::format("a turn of {} cycles is too short to count anything", turn_cycles),
                     {.hint = fmt::format("raise sample.multiplex_cycles to {} or more", kShortestTurn)});
  }
  if (turns * turn_cycles > sample_cycles) {
    throw InputError(
        fmt::format("a sample of {} cycles has no room for {} turns of {} cycles", sample_cycles, turns, turn_cycles),
        {.hint = fmt::format("use --sample {} or more, or lower sample.multiplex_cycles", turns * turn_cycles)});
  }
}

}  // namespace vp
