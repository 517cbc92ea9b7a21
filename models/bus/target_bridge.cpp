#include "models/bus/target_bridge.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <typeinfo>

namespace vp {

TargetBridgeBase::TargetBridgeBase(const sc_core::sc_module_name& name, Clock& clock, TargetBridgeConfig config)
    : Bridge(name, clock),
      config_(std::move(config)),
      port_("bus", *this, [this](Payload& request) { return transport_debug(request); }) {
  SC_THREAD(run_blocking_calls);
  sensitive << blocking_call_;
  dont_initialize();
}

// Many targets have a stub for one of the two transports. A stub of b_transport shows by the status that it leaves, but
// one of nb_transport can look like a slow device, so b_transport is tried first. A simple_target_socket serves
// nb_transport whichever its owner has, and only its type tells it from other sockets.
void TargetBridgeBase::start_of_simulation() {
  const tlm::tlm_fw_transport_if<>& target = device();
  const bool converts = std::string_view(typeid(target).name()).find("simple_target_socket") != std::string_view::npos;
  if (converts || config_.non_blocking) transport_ = Transport::kNonBlocking;
}

Cycle TargetBridgeBase::exchange(Cycle now) {
  Cycle due = kNever;
  for (const Channel channel : kChannels) {
    std::deque<Access>& open = open_[channel];
    for (Access& access : open) {
      if (access.answered > now) {
        due = std::min(due, access.answered);
      } else if (std::exchange(access.owes_end_resp, false)) {
        tlm::tlm_phase phase = tlm::END_RESP;
        sc_core::sc_time delay;
        device().nb_transport_fw(*access.copy, phase, delay);
      }
    }
    while (!open.empty() && open.front().answered <= now && !open.front().owes_end_resp && port_.can_respond(channel)) {
      return_response(open.front());
      open.pop_front();
    }
  }
  if (request_ends_ > now) return std::min(due, request_ends_);

  const bool reads = port_.request(kRead) != nullptr;
  const bool writes = port_.request(kWrite) != nullptr;
  if (reads || writes) begin_request(reads && (!writes || last_begun_ == kWrite) ? kRead : kWrite);
  return due;
}

void TargetBridgeBase::begin_request(Channel channel) {
  Payload& request = port_.accept(channel);
  Payload& copy = pool_.make(channel, request.get_address() - config_.base, request.get_data_length());
  copy.reset();  // Drops the extensions that the device gave it last time.
  copy.set_dmi_allowed(false);
  copy.acquire();
  if (channel == kWrite) {
    std::ranges::copy(data_of(request), copy.get_data_ptr());
  } else {
    std::ranges::fill(data_of(copy), 0);
  }
  open_[channel].push_back({.request = &request, .copy = &copy});
  requesting_ = &copy;
  request_ends_ = kNever;
  last_begun_ = channel;

  if (axi(request).atomic != Atomic::kNone) {
    // The base protocol has no atomics. The crossbar makes a read and a write of each, so none comes from there.
    copy.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
    note_response(copy, clock().now(), false);
  } else if (transport_ == Transport::kNonBlocking) {
    call_non_blocking(copy);
  } else {
    blocking_call_.notify();
  }
}

void TargetBridgeBase::return_response(const Access& access) {
  Payload& request = *access.request;
  const tlm::tlm_response_status status = access.copy->get_response_status();
  request.set_response_status(status == tlm::TLM_INCOMPLETE_RESPONSE ? tlm::TLM_GENERIC_ERROR_RESPONSE : status);
  if (request.is_read()) std::ranges::copy(data_of(*access.copy), request.get_data_ptr());
  if (request.is_response_error() && config_.on_error) config_.on_error(request);
  access.copy->release();
  port_.respond(request);
}

void TargetBridgeBase::run_blocking_calls() {
  while (call_blocking(*requesting_)) {
    transport_ = Transport::kBlocking;
    wait();
  }
  transport_ = Transport::kNonBlocking;
  call_non_blocking(*requesting_);
}

bool TargetBridgeBase::call_blocking(Payload& copy) {
  const bool untried = transport_ == Transport::kUntried;
  const Address address = copy.get_address();
  sc_core::sc_time delay;
  try {
    device().b_transport(copy, delay);
  } catch (const sc_core::sc_report& report) {
    // This is how the other sockets of tlm_utils say that no b_transport was registered.
    if (!untried || !std::string_view(report.get_msg_type()).starts_with("/OSCI_TLM-2/")) throw;
  }
  if (untried && copy.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE) {
    copy.set_address(address);
    return false;
  }
  note_response(copy, clock().next_edge(delay), false);
  return true;
}

void TargetBridgeBase::call_non_blocking(Payload& copy) {
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay;
  const tlm::tlm_sync_enum status = device().nb_transport_fw(copy, phase, delay);
  if (status == tlm::TLM_COMPLETED) note_response(copy, clock().next_edge(delay), false);
  if (status == tlm::TLM_UPDATED) nb_transport_bw(copy, phase, delay);
}

tlm::tlm_sync_enum TargetBridgeBase::nb_transport_bw(Payload& copy, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  if (phase == tlm::END_REQ) {
    end_request(copy, clock().next_edge(delay));
  } else if (phase == tlm::BEGIN_RESP) {
    note_response(copy, clock().next_edge(delay), true);
  } else if (phase == tlm::BEGIN_REQ || phase == tlm::END_RESP) {
    throw std::runtime_error(
        fmt::format("the target of {} sent {}, which only an initiator may", name(), phase.get_name()));
  }
  return tlm::TLM_ACCEPTED;
}

void TargetBridgeBase::end_request(const Payload& copy, Cycle cycle) {
  if (&copy != requesting_) return;
  requesting_ = nullptr;
  request_ends_ = cycle;
  exchange_in(cycle);
}

void TargetBridgeBase::note_response(const Payload& copy, Cycle cycle, bool owes_end_resp) {
  std::deque<Access>& open = open_[channel_of(copy)];
  const auto access = std::ranges::find(open, &copy, &Access::copy);
  if (access == open.end()) {
    throw std::runtime_error(fmt::format("the target of {} answered a transaction that is not open", name()));
  }
  end_request(copy, cycle);
  access->answered = cycle;
  access->owes_end_resp = owes_end_resp;
  exchange_in(cycle);
}

unsigned TargetBridgeBase::transport_debug(const Payload& request) {
  Payload copy;
  copy.set_command(request.get_command());
  copy.set_address(request.get_address() - config_.base);
  copy.set_data_ptr(request.get_data_ptr());
  copy.set_data_length(request.get_data_length());
  copy.set_streaming_width(request.get_data_length());
  return std::min(device().transport_dbg(copy), request.get_data_length());
}

}  // namespace vp
