#pragma once

#include <cstdint>

// The simulator's own counts of event packets. The hardware has no registers for them.

namespace vp {

struct SpuCounts {
  /// Requests and responses for DRAM addresses. Each should give a packet.
  std::uint64_t triggers = 0;
  /// To a full FIFO, to a full table, or to an injected fault.
  std::uint64_t lost = 0;
};

/// Of one of the APMU's event ports.
struct PortCounts {
  std::uint64_t arrived = 0;
  /// To the counters.
  std::uint64_t delivered = 0;
  /// To the port's full FIFO.
  std::uint64_t lost = 0;
  /// The most places that the writer has seen taken.
  std::uint64_t fifo_peak = 0;
};

}  // namespace vp
