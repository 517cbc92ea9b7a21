#pragma once

#include "models/bus/ports.h"

namespace vp {

/// Sits in a link, adds no delay, and shows every phase to its observers.
class Tap final : public sc_core::sc_module, public tlm::tlm_fw_transport_if<>, public tlm::tlm_bw_transport_if<> {
 public:
  Tap(const sc_core::sc_module_name& name, Clock& clock);
  void add_observer(LinkObserver& observer) { observers_->add(observer); }
  /// For two ports that call each other directly, and show the phases themselves.
  void hand_over_to(LinkObservers& link) {
    link.add(own_observers_);
    observers_ = &link;
  }

  LinkTargetSocket in;
  LinkInitiatorSocket out;

 private:
  void show(const Payload& payload, const tlm::tlm_phase& phase, const sc_core::sc_time& delay);

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) override;
  void b_transport(Payload& payload, sc_core::sc_time& delay) override { out->b_transport(payload, delay); }
  bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}
  unsigned transport_dbg(Payload& payload) override { return out->transport_dbg(payload); }

  const Clock& clock_;
  LinkObservers own_observers_;
  LinkObservers* observers_ = &own_observers_;
};

}  // namespace vp
