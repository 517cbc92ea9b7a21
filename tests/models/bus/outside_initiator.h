#pragma once

#include <gtest/gtest.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <functional>
#include <map>
#include <tlm>
#include <utility>
#include <vector>

#include "tests/models/bus/outside_target.h"

// An initiator that knows nothing of our headers, in each style that the base protocol allows.

namespace outside {

/// A thread that runs a function.
struct Process : sc_core::sc_module {
  SC_HAS_PROCESS(Process);
  Process(const sc_core::sc_module_name& name, std::function<void()> body) : sc_module(name), body(std::move(body)) {
    SC_THREAD(run);
    handle = sc_core::sc_get_current_process_handle();
  }
  void run() {
    body();
    finished = true;
  }
  std::function<void()> body;
  sc_core::sc_process_handle handle;
  bool finished = false;
};

/// A plain payload, with no extension and no memory manager.
struct Access : Payload {
  Access(tlm::tlm_command command, sc_dt::uint64 address, std::vector<unsigned char> bytes,
         std::vector<unsigned char> pattern = {})
      : data(std::move(bytes)), enables(std::move(pattern)) {
    set_command(command);
    set_address(address);
    set_data_ptr(data.data());
    set_data_length(data.size());
    set_streaming_width(data.size());
    set_byte_enable_ptr(enables.empty() ? nullptr : enables.data());
    set_byte_enable_length(enables.size());
  }
  std::vector<unsigned char> data;
  std::vector<unsigned char> enables;
  sc_time answered = sc_core::sc_max_time();
};

/// All but the first are non-blocking, and differ in how they end a response.
enum class InitiatorStyle { kBlocks, kCompletes, kReturnsEndResp, kSendsEndResp, kCallsBackAtOnce };

/// It checks its target against the protocol. Its functions are for threads.
template <unsigned BusWidth>
class Initiator : public sc_core::sc_module {
 public:
  Initiator(const sc_core::sc_module_name& name, InitiatorStyle style) : sc_module(name), style_(style) {
    socket.register_nb_transport_bw(this, &Initiator::backward);
  }

  /// Returns as soon as the protocol allows the next request.
  void post(Access& access, sc_time delay = sc_core::SC_ZERO_TIME) {
    if (style_ == InitiatorStyle::kBlocks) {
      socket->b_transport(access, delay);
      access.answered = sc_core::sc_time_stamp() + delay;
      return;
    }
    requesting_ = open_[&access] = &access;
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    EXPECT_EQ(socket->nb_transport_fw(access, phase, delay), tlm::TLM_ACCEPTED);
    phase = ignorable_phase;
    EXPECT_EQ(socket->nb_transport_fw(access, phase, delay), tlm::TLM_ACCEPTED);
    while (requesting_ != nullptr) sc_core::wait(progress_);
  }
  void drain() {
    while (!open_.empty()) sc_core::wait(progress_);
  }
  tlm::tlm_response_status run(Access& access, const sc_time& delay = sc_core::SC_ZERO_TIME) {
    post(access, delay);
    drain();
    return access.get_response_status();
  }

  tlm_utils::simple_initiator_socket<Initiator, BusWidth> socket{"socket"};
  /// From BEGIN_RESP to END_RESP.
  sc_time response_time;

 private:
  tlm::tlm_sync_enum backward(Payload& payload, tlm::tlm_phase& phase, sc_time& delay) {
    progress_.notify(delay);
    if (phase == tlm::END_REQ) {
      EXPECT_EQ(std::exchange(requesting_, nullptr), &payload);
      return tlm::TLM_ACCEPTED;
    }
    EXPECT_EQ(phase, tlm::BEGIN_RESP);
    if (requesting_ == &payload) requesting_ = nullptr;
    const sc_time now = sc_core::sc_time_stamp() + delay;
    EXPECT_GE(now, response_ends_) << "a response before the last one has ended";
    open_.at(&payload)->answered = now;
    response_ends_ = sc_core::sc_max_time();
    delay += response_time;
    if (style_ == InitiatorStyle::kSendsEndResp) {
      later_.notify(payload, tlm::END_RESP, delay);
      return tlm::TLM_ACCEPTED;
    }
    if (style_ == InitiatorStyle::kCallsBackAtOnce) {
      send_end(payload, delay);
      return tlm::TLM_ACCEPTED;
    }
    note_end(payload, delay);
    if (style_ == InitiatorStyle::kCompletes) return tlm::TLM_COMPLETED;
    phase = tlm::END_RESP;
    return tlm::TLM_UPDATED;
  }

  void on_time(Payload& payload, const tlm::tlm_phase& /*phase*/) { send_end(payload, sc_core::SC_ZERO_TIME); }
  void send_end(Payload& payload, sc_time delay) {
    note_end(payload, delay);
    tlm::tlm_phase phase = tlm::END_RESP;
    socket->nb_transport_fw(payload, phase, delay);
  }
  void note_end(const Payload& payload, const sc_time& delay) {
    response_ends_ = sc_core::sc_time_stamp() + delay;
    open_.erase(&payload);
    progress_.notify(sc_core::SC_ZERO_TIME);
  }

  InitiatorStyle style_;
  tlm_utils::peq_with_cb_and_phase<Initiator> later_{this, &Initiator::on_time};
  sc_core::sc_event progress_;
  std::map<const Payload*, Access*> open_;
  const Payload* requesting_ = nullptr;
  sc_time response_ends_;
};

}  // namespace outside
