#pragma once

#include <gtest/gtest.h>
#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/passthrough_target_socket.h>
#include <tlm_utils/peq_with_cb_and_phase.h>
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <set>
#include <tlm>

// A target that knows nothing of our headers, in each style that the base protocol allows.

namespace outside {

using sc_core::sc_time;
using Payload = tlm::tlm_generic_payload;

DECLARE_EXTENDED_PHASE(ignorable_phase);

enum class TargetStyle {
  kAnnotates,
  kWaits,
  // The rest have nb_transport alone.
  kCompletes,
  kReturnsBeginResp,
  kReturnsEndReq,
  kSkipsEndReq,
  kFourPhases,
  kCallsBackAtOnce,
};
enum class SocketKind { kSimple, kPassthrough, kMulti, kRaw };

/// A memory of 256 bytes on a 32-bit socket. It answers after `latency`, and checks its initiator against the protocol.
class Memory : public sc_core::sc_module, tlm::tlm_fw_transport_if<> {
 public:
  Memory(const sc_core::sc_module_name& name, TargetStyle style, SocketKind kind) : sc_module(name), style_(style) {
    if (kind == SocketKind::kSimple) open(simple_);
    if (kind == SocketKind::kPassthrough) open(passthrough_);
    if (kind == SocketKind::kRaw) {
      socket = &raw_.emplace("socket");
      raw_->bind(*this);
    }
    if (kind == SocketKind::kMulti) {
      socket = &multi_.emplace("socket");
      blocks() ? multi_->register_b_transport(this, &Memory::tagged_blocking)
               : multi_->register_nb_transport_fw(this, &Memory::tagged_forward);
    }
  }

  bool quiet() const { return open_.empty(); }

  tlm::tlm_base_target_socket_b<32>* socket = nullptr;
  sc_time latency;
  /// If not zero, a read takes this instead, and so may be overtaken.
  sc_time read_latency;
  std::array<unsigned char, 256> bytes{};
  unsigned requests = 0;
  sc_time last_request;
  std::size_t most_open = 0;

 private:
  bool blocks() const { return style_ <= TargetStyle::kWaits; }

  template <typename Socket>
  void open(std::optional<Socket>& slot) {
    socket = &slot.emplace("socket");
    blocks() ? slot->register_b_transport(this, &Memory::b_transport)
             : slot->register_nb_transport_fw(this, &Memory::nb_transport_fw);
    slot->register_transport_dbg(this, &Memory::transport_dbg);
  }
  void tagged_blocking(int /*tag*/, Payload& payload, sc_time& delay) { b_transport(payload, delay); }
  tlm::tlm_sync_enum tagged_forward(int /*tag*/, Payload& payload, tlm::tlm_phase& phase, sc_time& delay) {
    return nb_transport_fw(payload, phase, delay);
  }

  /// Returns how long the access takes.
  sc_time serve(Payload& payload, const sc_time& delay) {
    last_request = sc_core::sc_time_stamp() + delay;
    ++requests;
    EXPECT_EQ(requesting_, nullptr) << "a request before the last one has ended";
    EXPECT_GE(last_request, request_ends_);
    EXPECT_EQ(payload.get_response_status(), tlm::TLM_INCOMPLETE_RESPONSE);
    EXPECT_EQ(payload.get_streaming_width(), payload.get_data_length());
    EXPECT_EQ(payload.get_byte_enable_ptr(), nullptr);
    EXPECT_FALSE(payload.is_dmi_allowed());
    EXPECT_GT(payload.get_ref_count(), 0);
    const bool inside = transport_dbg(payload) == payload.get_data_length();
    payload.set_response_status(inside ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
    payload.set_dmi_allowed(true);
    payload.set_address(0xDEAD);  // As an interconnect may.
    return payload.is_read() && read_latency != sc_core::SC_ZERO_TIME ? read_latency : latency;
  }

  void b_transport(Payload& payload, sc_time& delay) override {
    if (!blocks()) return;
    const sc_time takes = serve(payload, delay);
    request_ends_ = last_request + takes;
    style_ == TargetStyle::kWaits ? wait(takes) : void(delay += takes);
  }

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, sc_time& delay) override {
    if (blocks()) return tlm::TLM_ACCEPTED;
    if (phase != tlm::BEGIN_REQ) {
      EXPECT_EQ(phase, tlm::END_RESP);
      EXPECT_EQ(&payload, responding_);
      EXPECT_GE(sc_core::sc_time_stamp() + delay, response_begins_);
      end_response();
      return tlm::TLM_COMPLETED;
    }
    const sc_time takes = serve(payload, delay);
    if (style_ == TargetStyle::kCompletes) {
      request_ends_ = last_request + takes;
      delay += takes;
      return tlm::TLM_COMPLETED;
    }
    EXPECT_TRUE(open_.insert(&payload).second) << "a payload was reused while it was open";
    most_open = std::max(most_open, open_.size());
    requesting_ = &payload;
    if (style_ == TargetStyle::kReturnsBeginResp && responding_ == nullptr) {
      phase = tlm::BEGIN_RESP;
      delay += takes;
      note(payload, phase, delay);
      return tlm::TLM_UPDATED;
    }
    if (style_ == TargetStyle::kCallsBackAtOnce && responding_ == nullptr) {
      send(payload, tlm::END_REQ, delay);
      send(payload, tlm::BEGIN_RESP, delay + takes);
      return tlm::TLM_ACCEPTED;
    }
    if (style_ == TargetStyle::kFourPhases && takes != sc_core::SC_ZERO_TIME) {
      later_.notify(payload, ignorable_phase, delay + takes / 8);
      later_.notify(payload, tlm::END_REQ, delay + takes / 4);
    }
    later_.notify(payload, tlm::BEGIN_RESP, delay + takes);
    if (style_ != TargetStyle::kReturnsEndReq) return tlm::TLM_ACCEPTED;
    phase = tlm::END_REQ;
    note(payload, phase, delay);
    return tlm::TLM_UPDATED;
  }

  void note(Payload& payload, const tlm::tlm_phase& phase, const sc_time& delay) {
    if (phase != ignorable_phase && requesting_ == &payload) {
      requesting_ = nullptr;
      request_ends_ = sc_core::sc_time_stamp() + delay;
    }
    if (phase != tlm::BEGIN_RESP) return;
    responding_ = &payload;
    response_begins_ = sc_core::sc_time_stamp() + delay;
  }

  void on_time(Payload& payload, const tlm::tlm_phase& phase) {
    if (phase == tlm::BEGIN_RESP && responding_ != nullptr) return ready_.push_back(&payload);
    send(payload, phase, sc_core::SC_ZERO_TIME);
  }

  void send(Payload& payload, tlm::tlm_phase phase, sc_time delay) {
    note(payload, phase, delay);
    const bool response = phase == tlm::BEGIN_RESP;
    if (socket->get_base_port()->nb_transport_bw(payload, phase, delay) == tlm::TLM_ACCEPTED) return;
    EXPECT_TRUE(response);
    end_response();
  }

  void end_response() {
    open_.erase(responding_);
    responding_ = nullptr;
    if (ready_.empty()) return;
    Payload& next = *ready_.front();
    ready_.pop_front();
    send(next, tlm::BEGIN_RESP, sc_core::SC_ZERO_TIME);
  }

  bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }
  unsigned transport_dbg(Payload& payload) override {
    if (payload.get_address() >= bytes.size()) return 0;
    const unsigned length = std::min<std::size_t>(payload.get_data_length(), bytes.size() - payload.get_address());
    unsigned char* stored = &bytes[payload.get_address()];
    payload.is_write() ? std::copy_n(payload.get_data_ptr(), length, stored)
                       : std::copy_n(stored, length, payload.get_data_ptr());
    return length;
  }

  TargetStyle style_;
  std::optional<tlm_utils::simple_target_socket<Memory>> simple_;
  std::optional<tlm_utils::passthrough_target_socket<Memory>> passthrough_;
  std::optional<tlm_utils::multi_passthrough_target_socket<Memory>> multi_;
  std::optional<tlm::tlm_target_socket<>> raw_;
  tlm_utils::peq_with_cb_and_phase<Memory> later_{this, &Memory::on_time};
  std::set<const Payload*> open_;
  std::deque<Payload*> ready_;
  const Payload* requesting_ = nullptr;
  const Payload* responding_ = nullptr;
  sc_time request_ends_;
  sc_time response_begins_;
};

}  // namespace outside
