#pragma once

#include "models/bus/tap.h"
#include "models/monitor/spu_outlet.h"

namespace vp {

/// What rtl/spu/vp_spu.sv does with a link. It runs at least a cycle behind, since only then are the link's pins known,
/// and sends its packets to an SpuOutlet. It counts triggers and its own losses.
class SpuLogic : public LinkObserver {
 public:
  static constexpr unsigned kIdLimit = 1U << 9;

  /// At the end of elaboration.
  virtual void start() {}
  /// Ends the cycles before `now`, and wakes its owner for the next that has work.
  virtual void tick(Cycle now) = 0;
  /// Brings the counts up to date.
  virtual void catch_up() {}

 protected:
  static bool is_in_dram(Address address) { return address - VP_DRAM_BASE < VP_DRAM_SIZE; }
};

}  // namespace vp
