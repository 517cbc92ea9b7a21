#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "models/bus/cycle.h"

namespace vp {

/// The packets of one event port. Each that was sent is in one of the next four counts.
struct PortResult {
  std::uint64_t sent = 0;
  std::uint64_t delivered = 0;
  std::uint64_t lost_in_spu = 0;
  std::uint64_t lost_in_fifo = 0;
  std::uint64_t in_flight = 0;
  std::uint64_t fifo_peak = 0;
};

/// What became of the event packets on their way to the APMU.
struct LinkResult {
  /// Of the APMU's own clock.
  Cycle apmu_cycles = 0;
  /// On all ports together.
  std::uint64_t lost_events = 0;
  /// By the names that a scenario's counters use.
  std::map<std::string, PortResult> ports;
};

/// One for each kind of loss that occurred.
std::vector<std::string> loss_warnings(const LinkResult& link);

}  // namespace vp
