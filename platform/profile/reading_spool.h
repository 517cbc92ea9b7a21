#pragma once

#include "firmware/pe/profiler.h"
#include "models/monitor/clock_ratio.h"
#include "platform/profile/spool.h"

namespace vp {

/// Turns the profiler's log of one pass into the file that merge_passes() reads.
class ReadingSpool {
 public:
  ReadingSpool(const std::filesystem::path& spool, unsigned pass, ClockRatio pe_clock)
      : file_(readings_file(spool, pass)), pe_clock_(pe_clock) {}

  void add(const VpProfileReading& entry) { add(entry, false); }
  /// With what happened in the `pe_cycles` between the last reading and the end of the run.
  void close(const VpProfileReading& entry, Cycle pe_cycles);

  /// As of the last reading.
  Cycle pe_cycle() const { return pe_cycle_; }
  const Events& counts() const { return counts_; }

 private:
  void add(const VpProfileReading& entry, bool closing);

  OutputFile file_;
  ClockRatio pe_clock_;
  Cycle pe_cycle_ = 0;
  Events counts_;
  std::array<std::uint32_t, VP_EVU_NUM_MILESTONES> hits_{};
};

}  // namespace vp
