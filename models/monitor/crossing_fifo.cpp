#include "models/monitor/crossing_fifo.h"

#include <algorithm>

namespace vp {

void CrossingFifo::write(const EventPacket& packet, Cycle now, Cycle own_now) {
  if (packet.id == 0) return;
  while (!releases_.empty() && releases_.front() <= now) releases_.pop();
  const std::uint64_t taken = packets_.size() + releases_.size();
  if (taken == depth_) {
    ++counts_.lost;
    return;
  }
  packets_.push(packet, own_now + latency_);
  counts_.fifo_peak = std::max(counts_.fifo_peak, taken + 1);
}

EventPacket CrossingFifo::read(Cycle own_now, Cycle now) {
  if (!packets_.ready(own_now)) return {};
  releases_.push(now + 1 + latency_);
  ++counts_.delivered;
  return packets_.pop();
}

}  // namespace vp
