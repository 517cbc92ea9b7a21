#pragma once

#include "firmware/pe/profiler.h"
#include "models/monitor/clock_ratio.h"
#include "platform/instruments/profile/spool.h"

namespace vp {

/// Turns the profiler's log of one pass into the file that merge_passes() reads.
class ReadingSpool {
 public:
  ReadingSpool(const std::filesystem::path& spool, unsigned pass, ClockRatio pe_clock)
      : file_(readings_file(spool, pass)), pe_clock_(pe_clock) {}

  /// A reading tells a gain only up to whole laps of its counter. `estimate` is what the counters, and the PE's clock,
  /// have gained since the start; too low a one adds no lap.
  void add(const VpProfileReading& entry, const Events& estimate) { add(entry, estimate, false); }
  /// With what happened between the last reading and the end of the run.
  void close(const VpProfileReading& entry, const Events& estimate);

  /// As of the last reading, and with the PE's cycles.
  const Events& counts() const { return counts_; }

 private:
  void add(const VpProfileReading& entry, const Events& estimate, bool closing);

  OutputFile file_;
  ClockRatio pe_clock_;
  Events counts_;
  std::array<std::uint32_t, VP_EVU_NUM_MILESTONES> hits_{};
};

}  // namespace vp
