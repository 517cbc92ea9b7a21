#pragma once

#include <cstdint>

#include "models/bus/fifo.h"
#include "models/bus/wires.h"
#include "models/monitor/config.h"
#include "models/monitor/link_counts.h"

namespace vp {

/// The asynchronous FIFO of one event port. The SoC's clock writes it and the APMU's reads it, and each side learns of
/// the other's moves through a synchroniser. It cannot stall its producer, so a packet that finds it full is lost.
class CrossingFifo {
 public:
  /// `latency` is the synchronisers', in cycles of the side that learns.
  CrossingFifo(unsigned depth, Cycle latency, PortCounts& counts) : depth_(depth), latency_(latency), counts_(counts) {}

  /// In cycle `now` of the SoC, which starts within the APMU's cycle `own_now`. An idle packet takes no place.
  void write(const EventPacket& packet, Cycle now, Cycle own_now);
  /// Once for the APMU's cycle `own_now`, which ends in the SoC's cycle `now`. Gives an idle packet if none is ready.
  EventPacket read(Cycle own_now, Cycle now);
  /// The APMU's cycle from which the oldest packet is ready, or kNever.
  Cycle due() const { return packets_.due(); }

 private:
  unsigned depth_;
  Cycle latency_;
  PortCounts& counts_;
  TimedFifo<EventPacket, ApmuConfig::kMaxFifoDepth> packets_;
  /// For each place that was read, the cycle from which the writer sees it free.
  Fifo<Cycle, ApmuConfig::kMaxFifoDepth> releases_;
};

}  // namespace vp
