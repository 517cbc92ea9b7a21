#include "models/bus/ports.h"

namespace vp {

void ManagerPort::send(Payload& payload) {
  requests_[channel_of(payload)].begin();
  payload.acquire();
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay;
  socket->nb_transport_fw(payload, phase, delay);
}

void ManagerPort::finish(Channel channel, Cycle cycles_left) {
  Payload& payload = responses_[channel].take();
  tlm::tlm_phase phase = tlm::END_RESP;
  sc_core::sc_time delay;
  if (cycles_left != 0) delay = owner_.clock().duration(cycles_left);
  socket->nb_transport_fw(payload, phase, delay);
  payload.release();
}

tlm::tlm_sync_enum ManagerPort::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  const Cycle visible = owner_.clock().after(delay) + 1;
  const Channel channel = channel_of(payload);
  if (phase == tlm::END_REQ) {
    requests_[channel].end(owner_, visible);
  } else {
    responses_[channel].put(payload, visible);
    owner_.wake(visible);
  }
  return tlm::TLM_ACCEPTED;
}

Payload& SubordinatePort::accept(Channel channel) {
  Payload& payload = requests_[channel].take();
  show(payload, tlm::END_REQ, owner_.clock().now());
  tlm::tlm_phase phase = tlm::END_REQ;
  sc_core::sc_time delay;
  socket->nb_transport_bw(payload, phase, delay);
  return payload;
}

void SubordinatePort::respond(Payload& payload) {
  responses_[channel_of(payload)].begin();
  if (payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE) payload.set_response_status(tlm::TLM_OK_RESPONSE);
  show(payload, tlm::BEGIN_RESP, owner_.clock().now());
  tlm::tlm_phase phase = tlm::BEGIN_RESP;
  sc_core::sc_time delay;
  socket->nb_transport_bw(payload, phase, delay);
}

tlm::tlm_sync_enum SubordinatePort::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  const Cycle visible = owner_.clock().after(delay) + 1;
  const Channel channel = channel_of(payload);
  if (phase == tlm::BEGIN_REQ) {
    check(payload.has_mm() && payload.get_extension<AxiExtension>() != nullptr, "payloads come from a PayloadPool");
    payload.acquire();
    show(payload, tlm::BEGIN_REQ, visible - 1);
    requests_[channel].put(payload, visible);
    owner_.wake(visible);
    return tlm::TLM_ACCEPTED;
  }
  show(payload, tlm::END_RESP, visible - 1);
  responses_[channel].end(owner_, visible);
  payload.release();
  return tlm::TLM_COMPLETED;
}

void SubordinatePort::b_transport(Payload& /*payload*/, sc_core::sc_time& /*delay*/) {
  check(false, "a blocking call went around the socket, and so around its bridge");
}

std::size_t debug_bytes(tlm::tlm_fw_transport_if<>& target, Channel channel, Address address,
                        std::span<std::uint8_t> data) {
  Payload payload;
  payload.set_command(channel == kWrite ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  std::size_t done = 0;
  while (done < data.size()) {
    payload.set_address(address + done);
    payload.set_data_ptr(&data[done]);
    payload.set_data_length(data.size() - done);
    const unsigned bytes = target.transport_dbg(payload);
    if (bytes == 0) break;
    done += bytes;
  }
  return done;
}

bool debug_transfer(tlm::tlm_fw_transport_if<>& target, Channel channel, Address address,
                    std::span<std::uint8_t> data) {
  return debug_bytes(target, channel, address, data) == data.size();
}

}  // namespace vp
