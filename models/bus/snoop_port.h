#pragma once

#include <cstring>

#include "models/bus/ports.h"

namespace vp {

/// A data cache's end of the link from the coherence unit. A snoop is a read of one line, which waits until the cache
/// answers it. An idle cache does so in the cycle after it first sees it.
class SnoopPort {
 public:
  /// `overlay` copies what the cache holds over the data of a debug read.
  explicit SnoopPort(Block& owner, SubordinatePort::DebugHandler overlay = {})
      : port_("snoops", owner, std::move(overlay)) {}

  TargetSocket& socket() { return port_.socket; }
  const Payload* request() const { return port_.request(kRead); }

  /// `line` is null if the cache does not have it.
  void answer(const void* line, bool dirty) {
    Payload& snoop = port_.accept(kRead);
    if (line != nullptr) std::memcpy(snoop.get_data_ptr(), line, kL1LineBytes);
    axi(snoop).shared = line != nullptr;
    axi(snoop).dirty = dirty;
    port_.respond(snoop);
  }

  /// Stands in for an idle cache without the line, which then need not be simulated. Returns when to call it again.
  Cycle miss(Cycle now) {
    if (request() == nullptr) return kNever;
    if (miss_at_ == kNever) miss_at_ = now + 1;
    if (miss_at_ > now) return miss_at_;
    answer(nullptr, false);
    return miss_at_ = kNever;
  }
  bool missing() const { return miss_at_ != kNever; }

 private:
  SubordinatePort port_;
  Cycle miss_at_ = kNever;
};

}  // namespace vp
