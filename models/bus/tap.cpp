#include "models/bus/tap.h"

namespace vp {

Tap::Tap(const sc_core::sc_module_name& name, Clock& clock)
    : sc_module(name), in("in", clock, *this), out("out", clock, *this), clock_(clock) {}

void Tap::show(const Payload& payload, const tlm::tlm_phase& phase, const sc_core::sc_time& delay) {
  const auto known_phase = static_cast<tlm::tlm_phase_enum>(static_cast<unsigned>(phase));
  observers_->show(payload, known_phase, clock_.after(delay));
}

tlm::tlm_sync_enum Tap::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  show(payload, phase, delay);
  return out->nb_transport_fw(payload, phase, delay);
}

tlm::tlm_sync_enum Tap::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  show(payload, phase, delay);
  return in->nb_transport_bw(payload, phase, delay);
}

}  // namespace vp
