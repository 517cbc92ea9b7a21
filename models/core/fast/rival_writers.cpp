#include "models/core/fast/rival_writers.h"

#include <cstdint>
#include <numeric>

namespace vp::cva6 {
namespace {

/// How far behind `oldest` the scoreboard's first entry is. It matters only among rivals.
unsigned age_of_first_entry(CycleState& cycle, const Window& window, unsigned oldest) {
  std::uint64_t written = 0;
  std::uint64_t contested = 0;
  for (unsigned count = oldest; count != window.issued; ++count) {
    const std::uint64_t bit = 1ULL << window[count].instruction.rd & ~1ULL;
    contested |= written & bit;
    written |= bit;
  }
  if (contested == 0) return 0;
  return cycle.data([committing = window.committed - oldest](Datapath& data) {
    return (data.flushed_at + committing - data.history.commits.count()) % Window::kScoreboardEntries;
  });
}

}  // namespace

// The lowest entry that has a result wins, unless one is on a result bus. The lowest of all says whether to wait for a
// CSR.
Sources choose_among_writers(CycleState& cycle, Window& window, unsigned oldest) {
  const Cycle now = cycle.now;
  const unsigned first = age_of_first_entry(cycle, window, oldest);
  Sources sources;
  std::iota(sources.begin(), sources.end(), 0);
  window.forget_writers();
  std::uint64_t written = 1;
  std::uint64_t from_csr = 0;
  std::uint64_t committing = 1;
  for (unsigned entry = 0; entry < Window::kScoreboardEntries; ++entry) {
    const unsigned age = (first + entry) % Window::kScoreboardEntries;
    const Slot& slot = window[oldest + age];
    const unsigned rd = slot.instruction.rd;
    if (age >= window.issued - oldest || rd == 0) continue;
    const std::uint64_t bit = 1ULL << rd;
    if ((written & bit) == 0) {
      window.ready[rd] = kNever;
      if (slot.instruction.unit == isa::Unit::kSystem) from_csr |= bit;
    }
    written |= bit;
    if (age < window.committed - oldest) committing |= bit;
    const bool on_a_bus = slot.done == now + 1 && !slot.traps();
    if ((from_csr & bit) == 0 && (on_a_bus || (slot.done <= now && window.ready[rd] == kNever))) {
      sources[rd] = slot.cell;
      window.ready[rd] = now;
    }
  }
  window.awaited = written & ~committing;
  return sources;
}

}  // namespace vp::cva6
