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
  /// By sampled counter, for those that took any: the latencies of 2^16 cycles or more, of which a packet has the rest.
  std::map<std::string, std::uint64_t> wrapped_latencies{};
};

/// One for each kind of loss that occurred.
std::vector<std::string> loss_warnings(const LinkResult& link);

template <typename Visit>
void visit_fields(PortResult& port, const Visit& visit) {
  visit("sent", port.sent);
  visit("delivered", port.delivered);
  visit("lost_in_spu", port.lost_in_spu);
  visit("lost_in_fifo", port.lost_in_fifo);
  visit("in_flight", port.in_flight);
  visit("fifo_peak", port.fifo_peak);
}

/// Names the fields for results.json. They go into the run's own object.
template <typename Visit>
void visit_fields(LinkResult& link, const Visit& visit) {
  visit("apmu_cycles", link.apmu_cycles);
  visit("lost_events", link.lost_events);
  visit("event_ports", link.ports);
  visit("wrapped_latencies", link.wrapped_latencies);
}

}  // namespace vp
