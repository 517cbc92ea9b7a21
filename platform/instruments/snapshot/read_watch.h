#pragma once

#include <vector>

#include "models/bus/link_observer.h"
#include "platform/sim/run_config.h"
#include "platform/soc/topology.h"

namespace vp::snapshot {

/// Watches a core's link for loads that must not be repeated. The one behind a `wfi` is sent while the core sleeps.
class ReadWatch final : public LinkObserver {
 public:
  explicit ReadWatch(const RunConfig& config);

  Phases phases() const override { return kBeginRequest | kBeginResponse; }
  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override;

  /// The last load was sent after this cycle, and may have changed a device.
  bool has_acted_after(Cycle cycle) const { return acts_ && sent_ > cycle; }
  Address address() const { return address_; }

 private:
  /// Where any read may do that.
  std::vector<AddressRange> ranges_;
  Address address_ = 0;
  Cycle sent_ = 0;
  bool acts_ = false;
};

}  // namespace vp::snapshot
