#include "models/monitor/rtl/link_pins.h"

#include <algorithm>
#include <bit>

namespace vp {
namespace {

PinTransfer request_of(const Payload& payload, Cycle sent) {
  const unsigned beats = beats_of(payload);
  const unsigned beat_bytes = beats == 1 ? payload.get_data_length() : kBeatBytes;
  return {.valid_from = sent + 1,
          .address = payload.get_address(),
          .id = axi(payload).id,
          .length = static_cast<std::uint8_t>(beats - 1),
          .size = static_cast<std::uint8_t>(std::bit_width(beat_bytes - 1))};
}

}  // namespace

void LinkPins::on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) {
  Transfers& requests = channels_[payload.is_write() ? kAw : kAr];
  Transfers& responses = channels_[payload.is_write() ? kB : kR];
  switch (phase) {
    case tlm::BEGIN_REQ:
      begin(requests, request_of(payload, sent));
      break;
    case tlm::END_REQ:
      end(requests, sent);
      break;
    case tlm::BEGIN_RESP:
      begin(responses,
            {.valid_from = sent + response_beats_of(payload), .address = payload.get_address(), .id = axi(payload).id});
      break;
    case tlm::END_RESP:
      end(responses, sent);
      break;
    default:
      break;
  }
}

void LinkPins::begin(Transfers& transfers, const PinTransfer& transfer) {
  transfers.push(transfer);
  owner_.wake(transfer.valid_from + 1);
}

void LinkPins::end(Transfers& transfers, Cycle sent) {
  check(!transfers.empty(), "an END phase without its BEGIN");
  PinTransfer& transfer = transfers[transfers.size() - 1];
  transfer.taken_in = sent;
  // A manager that does not model beats may end a burst early.
  transfer.valid_from = std::min(transfer.valid_from, sent);
  owner_.wake(sent + 1);
}

}  // namespace vp
