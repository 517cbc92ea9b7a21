#include "models/bus/link_sockets.h"

#include "models/bus/initiator_bridge.h"
#include "models/bus/target_bridge.h"

namespace vp {

LinkInitiatorSocket::LinkInitiatorSocket(const char* name, Clock& clock, tlm::tlm_bw_transport_if<>& owner)
    : InitiatorSocket(name), clock_(clock) {
  m_export.bind(owner);
}

LinkInitiatorSocket::~LinkInitiatorSocket() = default;

void LinkInitiatorSocket::bind(base_target_socket_type& target) {
  auto* ours = dynamic_cast<LinkTargetSocket*>(&target);
  if (ours == nullptr) return InitiatorSocket::bind(target);
  linked_ = ours->linked_ = true;
  port_type::bind(ours->owner_);
  ours->m_port.bind(*m_export.operator->());
  if (!ours->bridge_) ours->TargetSocket::export_type::bind(ours->owner_);
}

InitiatorSocket* LinkInitiatorSocket::bridged() {
  if (!linked_) {
    bridge_ = std::make_unique<TargetBridge<kBusBits>>(sc_core::sc_gen_unique_name("target_bridge"), clock_);
    bind(bridge_->bus());
  }
  return bridge_ ? &bridge_->socket : nullptr;
}

sc_core::sc_port_b<tlm::tlm_fw_transport_if<>>& LinkInitiatorSocket::get_base_port() {
  InitiatorSocket* outer = bridged();
  return outer != nullptr ? *outer : *this;
}

sc_core::sc_export<tlm::tlm_bw_transport_if<>>& LinkInitiatorSocket::get_base_export() {
  InitiatorSocket* outer = bridged();
  return outer != nullptr ? outer->get_base_export() : m_export;
}

LinkTargetSocket::LinkTargetSocket(const char* name, Clock& clock, tlm::tlm_fw_transport_if<>& owner)
    : TargetSocket(name), clock_(clock), owner_(owner) {}

LinkTargetSocket::~LinkTargetSocket() = default;

void LinkTargetSocket::bind(base_initiator_socket_type& initiator) {
  auto* ours = dynamic_cast<LinkInitiatorSocket*>(&initiator);
  ours != nullptr ? ours->bind(*this) : TargetSocket::bind(initiator);
}

TargetSocket* LinkTargetSocket::bridged() {
  if (!linked_) {
    bridge_ = std::make_unique<InitiatorBridge<kBusBits>>(sc_core::sc_gen_unique_name("initiator_bridge"), clock_);
    bridge_->bus().bind(*this);
    // A multi-socket reads the export itself.
    bind(bridge_->socket.get_base_interface());
  }
  return bridge_ ? &bridge_->socket : nullptr;
}

sc_core::sc_port_b<tlm::tlm_bw_transport_if<>>& LinkTargetSocket::get_base_port() {
  TargetSocket* outer = bridged();
  return outer != nullptr ? outer->get_base_port() : m_port;
}

sc_core::sc_export<tlm::tlm_fw_transport_if<>>& LinkTargetSocket::get_base_export() {
  bridged();
  return *this;
}

bool is_link(const tlm::tlm_base_socket_if& socket) {
  return dynamic_cast<const LinkInitiatorSocket*>(&socket) != nullptr ||
         dynamic_cast<const LinkTargetSocket*>(&socket) != nullptr;
}

}  // namespace vp
