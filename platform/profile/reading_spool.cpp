#include "platform/profile/reading_spool.h"

#include <utility>

namespace vp {

void ReadingSpool::add(const VpProfileReading& entry, bool closing) {
  pe_cycle_ += entry.cycles;
  counts_.cycles = static_cast<std::int64_t>(pe_clock_.soc_cycle_of(pe_cycle_));
  for (unsigned event = 0; event < VP_PROFILE_EVENTS; ++event)
    counts_.*kEventFields.at(1 + event).member += entry.gains[event] & VP_COUNTER_VALUE_MASK;
  ProfileReading reading{.at = counts_, .first = entry.woken_by >> VP_PROFILE_HIT_COUNTER0, .closing = closing};
  for (unsigned milestone = 0; milestone < VP_EVU_NUM_MILESTONES; ++milestone) {
    const std::uint32_t hits = entry.hits[milestone];
    reading.hits[milestone] = (hits - std::exchange(hits_[milestone], hits)) & VP_COUNTER_VALUE_MASK;
  }
  spool_record(file_, reading);
}

void ReadingSpool::close(const VpProfileReading& entry, Cycle pe_cycles) {
  pe_cycle_ += pe_cycles;
  add(entry, true);
  file_.close();
}

}  // namespace vp
