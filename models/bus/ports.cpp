#include "models/bus/ports.h"

#include "models/bus/tap.h"

namespace vp {

namespace {

constexpr const char* kBypassed = "a call went around the socket, and so around its bridge";

}  // namespace

void ManagerPort::find_peer() {
  std::vector<Tap*> taps;
  tlm::tlm_fw_transport_if<>* next = socket.operator->();
  while (auto* tap = dynamic_cast<Tap*>(next)) {
    taps.push_back(tap);
    next = tap->out.operator->();
  }
  peer_ = dynamic_cast<SubordinatePort*>(next);
  check(peer_ != nullptr, "a link must end in a SubordinatePort");
  peer_->peer_ = this;
  for (Tap* tap : taps) tap->hand_over_to(peer_->observers_);
}

tlm::tlm_sync_enum ManagerPort::nb_transport_bw(Payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                                sc_core::sc_time& /*delay*/) {
  fail_invariant(kBypassed, __func__);
}

tlm::tlm_sync_enum SubordinatePort::nb_transport_fw(Payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                                    sc_core::sc_time& /*delay*/) {
  fail_invariant(kBypassed, __func__);
}

void SubordinatePort::b_transport(Payload& /*payload*/, sc_core::sc_time& /*delay*/) {
  fail_invariant(kBypassed, __func__);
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
