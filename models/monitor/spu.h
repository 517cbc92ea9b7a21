#pragma once

#include <memory>

#include "models/bus/clock.h"
#include "models/bus/tap.h"
#include "models/bus/wires.h"
#include "models/monitor/config.h"
#include "models/monitor/link_counts.h"

namespace vp {

class SpuLogic;
class SpuOutlet;

/// An AXI4 snooping unit on a link, to which it adds no delay.
/// A BEGIN phase sent in cycle t is on the pins in t + 1, and its packet is visible in t + 3 + extra_delay if no other
/// competes.
class Spu : public Block {
 public:
  Spu(const sc_core::sc_module_name& name, Clock& clock, const SpuConfig& config);
  ~Spu() override;

  Cycle tick(Cycle now) override;
  const SpuConfig& config() const { return config_; }
  const SpuCounts& counts() const;

  Tap link;
  Output<EventPacket> events{"events"};

 private:
  void end_of_elaboration() override;

  SpuConfig config_;
  SpuCounts counts_;
  std::unique_ptr<SpuOutlet> outlet_;
  std::unique_ptr<SpuLogic> logic_;
};

}  // namespace vp
