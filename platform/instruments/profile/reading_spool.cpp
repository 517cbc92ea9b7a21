#include "platform/instruments/profile/reading_spool.h"

#include <utility>

#include "platform/instruments/profile/unwrap.h"

namespace vp {

void ReadingSpool::add(const VpProfileReading& entry, const Events& estimate, bool closing) {
  counts_.cycles = unwrapped(counts_.cycles + entry.cycles, estimate.cycles, kPeClockBits);
  for (unsigned event = 0; event < VP_PROFILE_EVENTS; ++event) {
    const auto member = kEventFields.at(1 + event).member;
    counts_.*member =
        unwrapped(counts_.*member + (entry.gains[event] & VP_COUNTER_VALUE_MASK), estimate.*member, kEventCounterBits);
  }
  ProfileReading reading{.at = counts_, .first = entry.woken_by >> VP_PROFILE_HIT_COUNTER0, .closing = closing};
  reading.at.cycles = static_cast<std::int64_t>(pe_clock_.soc_cycle_of(counts_.cycles));
  for (unsigned milestone = 0; milestone < VP_EVU_NUM_MILESTONES; ++milestone) {
    const std::uint32_t hits = entry.hits[milestone];
    reading.hits[milestone] = (hits - std::exchange(hits_[milestone], hits)) & VP_COUNTER_VALUE_MASK;
  }
  spool_record(file_, reading);
}

void ReadingSpool::close(const VpProfileReading& entry, const Events& estimate) {
  add(entry, estimate, true);
  file_.close();
}

}  // namespace vp
