#include "models/core/fast/rival_writers.h"

#include <cstdint>

namespace vp::cva6 {

// The lowest entry that has a result wins, unless one is on a result bus. The lowest of all says whether to wait for a
// CSR.
void choose_among_writers(const Window& window, unsigned oldest, unsigned entry_zero, Cycle now, Registers& registers) {
  registers.flush();
  std::uint64_t written = 1;
  std::uint64_t from_csr = 0;
  std::uint64_t committing = 1;
  for (unsigned entry = 0; entry < Window::kScoreboardEntries; ++entry) {
    const unsigned age = (entry_zero + entry - oldest) % Window::kScoreboardEntries;
    const Slot& slot = window[oldest + age];
    const unsigned rd = slot.instruction.rd;
    if (age >= window.issued - oldest || rd == 0) continue;
    const std::uint64_t bit = 1ULL << rd;
    if ((written & bit) == 0) {
      registers.ready[rd] = kNever;
      if (slot.instruction.unit == isa::Unit::kSystem) from_csr |= bit;
    }
    written |= bit;
    if (age < window.committed - oldest) committing |= bit;
    const bool on_a_bus = slot.done == now + 1 && !slot.traps();
    if ((from_csr & bit) == 0 && (on_a_bus || (slot.done <= now && registers.ready[rd] == kNever))) {
      registers.latest[rd] = slot.result;
      registers.ready[rd] = now;
    }
  }
  registers.awaited = written & ~committing;
}

}  // namespace vp::cva6
