#pragma once

#include "models/bus/tap.h"
#include "models/bus/wires.h"
#include "models/monitor/config.h"
#include "models/monitor/link_counts.h"

namespace vp {

/// What rtl/spu/vp_spu.sv does with a link. It runs a cycle behind, since only then are the link's pins known, and
/// wakes its owner when they have changed. It counts triggers and its own losses.
class SpuLogic : public LinkObserver {
 public:
  static constexpr unsigned kIdLimit = 1U << 9;

  struct Outputs {
    /// What is on the port two cycles after the one that has ended, packed; 0 if nothing.
    std::uint32_t packet = 0;
    /// The next cycle has work even if the link stands still.
    bool busy = false;
  };

  virtual Outputs end_cycle(Cycle cycle) = 0;

 protected:
  static bool is_in_dram(Address address) { return address - VP_DRAM_BASE < VP_DRAM_SIZE; }
};

}  // namespace vp
