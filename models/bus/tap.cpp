#include "models/bus/tap.h"

namespace vp {

Tap::Tap(const sc_core::sc_module_name& name, const Clock& clock) : sc_module(name), clock_(clock) {
  in.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
  out.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
}

void Tap::show(const Payload& payload, const tlm::tlm_phase& phase, const sc_core::sc_time& delay) {
  const auto known_phase = static_cast<tlm::tlm_phase_enum>(static_cast<unsigned>(phase));
  for (LinkObserver* observer : observers_) observer->on_phase(payload, known_phase, clock_.after(delay));
}

tlm::tlm_sync_enum Tap::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  show(payload, phase, delay);
  const tlm::tlm_sync_enum status = out->nb_transport_fw(payload, phase, delay);
  if (status == tlm::TLM_UPDATED) show(payload, phase, delay);
  return status;
}

tlm::tlm_sync_enum Tap::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  show(payload, phase, delay);
  const tlm::tlm_sync_enum status = in->nb_transport_bw(payload, phase, delay);
  if (status != tlm::TLM_ACCEPTED) show(payload, tlm::END_RESP, delay);
  return status;
}

}  // namespace vp
