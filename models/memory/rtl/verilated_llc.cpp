#include "models/memory/rtl/verilated_llc.h"

#include <cstring>

#include "Vvp_llc.h"
#include "Vvp_llc___024root.h"
#include "models/bus/verilated_design.h"

// A payload carries all of a burst's data from its BEGIN phase, when the RTL has read at most one beat of it. So the
// data is taken from the locked line as a unit starts on it, and each beat is checked against that as it appears.
// An END phase is seen a cycle after it is sent, and only then does the RTL get the READY that it stands for.

namespace vp {
namespace {

enum LlcUnit : unsigned { kReadUnit, kWriteUnit, kEvictUnit, kRefillUnit };
constexpr CData kSlaveError = 2;
constexpr unsigned kLlcWays = LlcConfig{}.ways;

struct Beat {
  std::uint64_t data = 0;
  std::uint8_t strobe = 0;
  bool last = false;
  bool error = false;
};

/// Where a payload and one of its beats overlap.
struct Lanes {
  Lanes(const Payload& payload, unsigned beat) {
    const unsigned skipped = payload.get_address() % kBeatBytes;
    first = beat == 0 ? skipped : 0;
    const unsigned offset = beat * kBeatBytes + first - skipped;
    count = std::min(kBeatBytes - first, payload.get_data_length() - offset);
    bytes = payload.get_data_ptr() + offset;
  }
  unsigned first;
  unsigned count;
  std::uint8_t* bytes;
};

Beat beat_of(const Payload& payload, unsigned index) {
  const Lanes lanes(payload, index);
  Beat beat{.strobe = static_cast<std::uint8_t>(((1U << lanes.count) - 1) << lanes.first),
            .last = index + 1 == beats_of(payload)};
  std::memcpy(&beat.data, lanes.bytes, lanes.count);
  beat.data <<= 8 * lanes.first;
  return beat;
}

void drive_request(const Payload* payload, CData& valid, CData& id, IData& address, CData& length, CData& size) {
  valid = payload != nullptr;
  if (payload == nullptr) return;
  id = axi(*payload).id;
  address = payload->get_address();
  length = beats_of(*payload) - 1;
  size = axi_size_of(*payload);
}

class VerilatedLlc final : public LlcBlock {
 public:
  VerilatedLlc(const sc_core::sc_module_name& name, Clock& clock);
  Cycle tick(Cycle now) override;

 private:
  struct Request {
    Payload* payload;
    std::uint16_t id;
  };

  std::uint8_t* line_bytes(unsigned line) override;
  std::optional<std::uint32_t> debug_register(const WordAccess& access) override;

  void settle();
  void drive_register(const WordAccess* access);
  void drive_bus();
  void drive_memory();
  void follow_units();
  void take_bus_handshakes();
  void take_memory_handshakes();
  void accept(Channel channel);
  Payload& answered(Channel channel, std::uint16_t id);
  void begin_read_response();
  void begin_write_response();
  void send_memory_write();

  VerilatedDesign<Vvp_llc> rtl_;
  /// Accepted and not yet answered, oldest first.
  std::array<std::vector<Request>, 2> requests_;
  /// Those that have not left the write unit. The oldest is the only one that can bypass.
  Fifo<const Payload*, 16> unfinished_writes_;
  Fifo<Beat, 16> w_beats_;
  Fifo<Beat, 32> expected_r_beats_;
  Fifo<Beat, 8> expected_memory_w_beats_;
  unsigned evicted_line_ = 0;
  unsigned memory_r_beat_ = 0;
};

VerilatedLlc::VerilatedLlc(const sc_core::sc_module_name& name, Clock& clock) : LlcBlock(name, clock, {}) {
  for (auto& requests : requests_) requests.reserve(16);
  rtl_->rst_ni = 0;
  settle();
  rtl_->clk_i = rtl_->reg_clk_i = 1;
  rtl_->eval();
  rtl_->rst_ni = 1;
  // The self-test belongs to the reset, before cycle 0.
  while (rtl_->idle_o == 0) rtl_.clock_edge();
}

std::uint8_t* VerilatedLlc::line_bytes(unsigned line) {
  auto& root = *rtl_->rootp;
  QData& first = line == bypass_line()
                     ? root.vp_llc__DOT__i_ways__DOT__bypass_q[0]
                     : root.vp_llc__DOT__i_ways__DOT__words_q[line % kLlcWays][line / kLlcWays * kLlcLineBeats];
  return reinterpret_cast<std::uint8_t*>(&first);
}

// Only the registers' clock moves, so the pipeline stays in its cycle.
std::optional<std::uint32_t> VerilatedLlc::debug_register(const WordAccess& access) {
  drive_register(&access);
  settle();
  if (rtl_->reg_ready_o == 0) return std::nullopt;
  const std::uint32_t value = rtl_->reg_data_o;
  if (access.write) {
    rtl_->reg_clk_i = 1;
    rtl_->eval();
  }
  return value;
}

void VerilatedLlc::settle() {
  rtl_->clk_i = rtl_->reg_clk_i = 0;
  rtl_->eval();
}

Cycle VerilatedLlc::tick(Cycle now) {
  const WordAccess* access = register_port.poll();
  if (rtl_->idle_o != 0) {
    poked = false;
    const bool asked = access != nullptr || in.request(kRead) != nullptr || in.request(kWrite) != nullptr;
    if (!asked && clock().sleeping_enabled()) return kNever;
  }
  drive_register(access);
  drive_bus();
  drive_memory();
  settle();
  rtl_.settled();

  // A channel that is free by the end of this cycle and valid in the next has a new transfer.
  const bool r_free = rtl_->r_valid_o == 0 || (rtl_->r_ready_i != 0 && rtl_->r_last_o != 0);
  const bool b_free = rtl_->b_valid_o == 0 || rtl_->b_ready_i != 0;
  const bool ar_free = rtl_->mem_ar_valid_o == 0 || rtl_->mem_ar_ready_i != 0;
  const bool aw_free = rtl_->mem_aw_valid_o == 0;
  const bool served = access != nullptr && rtl_->reg_ready_o != 0;
  const std::uint32_t register_value = rtl_->reg_data_o;
  follow_units();
  take_bus_handshakes();
  take_memory_handshakes();

  rtl_->clk_i = 1;
  rtl_->reg_clk_i = served && access->write;
  rtl_->eval();

  if (served) complete_register(*access, register_value);
  if (r_free && rtl_->r_valid_o != 0) begin_read_response();
  if (b_free && rtl_->b_valid_o != 0) begin_write_response();
  if (aw_free && rtl_->mem_aw_valid_o != 0) send_memory_write();
  if (ar_free && rtl_->mem_ar_valid_o != 0) {
    const unsigned bytes = axi_read_bytes(rtl_->mem_ar_addr_o, rtl_->mem_ar_len_o + 1, rtl_->mem_ar_size_o);
    send_to_memory(pool.make(kRead, rtl_->mem_ar_addr_o, bytes, rtl_->mem_ar_id_o));
  }
  const bool waits = in.request(kRead) != nullptr || in.request(kWrite) != nullptr;
  return rtl_->idle_o != 0 && !waits ? kNever : now + 1;
}

void VerilatedLlc::drive_register(const WordAccess* access) {
  rtl_->reg_valid_i = access != nullptr;
  if (access == nullptr) return;
  rtl_->reg_write_i = access->write;
  rtl_->reg_addr_i = access->address;
  rtl_->reg_data_i = access->data;
  rtl_->reg_strb_i = access->strobe;
}

void VerilatedLlc::drive_bus() {
  drive_request(in.request(kRead), rtl_->ar_valid_i, rtl_->ar_id_i, rtl_->ar_addr_i, rtl_->ar_len_i, rtl_->ar_size_i);
  drive_request(in.request(kWrite), rtl_->aw_valid_i, rtl_->aw_id_i, rtl_->aw_addr_i, rtl_->aw_len_i, rtl_->aw_size_i);
  rtl_->w_valid_i = !w_beats_.empty();
  rtl_->w_data_i = w_beats_.front().data;
  rtl_->w_strb_i = w_beats_.front().strobe;
  rtl_->w_last_i = w_beats_.front().last;
  rtl_->r_ready_i = rtl_->r_valid_o != 0 && (rtl_->r_last_o == 0 || in.can_respond(kRead));
  rtl_->b_ready_i = rtl_->b_valid_o != 0 && in.can_respond(kWrite);
}

void VerilatedLlc::drive_memory() {
  rtl_->mem_ar_ready_i = rtl_->mem_ar_valid_o != 0 && out.can_send(kRead);
  rtl_->mem_aw_ready_i = rtl_->mem_aw_valid_o != 0 && out.can_send(kWrite);
  rtl_->mem_w_ready_i = rtl_->mem_w_valid_o != 0 && out.can_send(kWrite);
  const Payload* read = out.response(kRead);
  rtl_->mem_r_valid_i = read != nullptr;
  if (read != nullptr) {
    const Beat beat = beat_of(*read, memory_r_beat_);
    rtl_->mem_r_id_i = axi(*read).id;
    rtl_->mem_r_data_i = read->is_response_ok() ? beat.data : 0;
    rtl_->mem_r_resp_i = read->is_response_ok() ? 0 : kSlaveError;
    rtl_->mem_r_last_i = beat.last;
  }
  const Payload* write = out.response(kWrite);
  rtl_->mem_b_valid_i = write != nullptr;
  if (write != nullptr) {
    rtl_->mem_b_id_i = axi(*write).id;
    rtl_->mem_b_resp_i = write->is_response_ok() ? 0 : kSlaveError;
  }
}

void VerilatedLlc::follow_units() {
  const auto starts = [&](LlcUnit unit) { return (rtl_->trace_start_o >> unit & 1) != 0; };
  if (starts(kReadUnit)) {
    const std::uint8_t* words = line_bytes(rtl_->trace_line_o[kReadUnit]) + rtl_->trace_read_word_o * kBeatBytes;
    for (unsigned index = 0; index < rtl_->trace_read_beats_o; ++index) {
      Beat beat{.error = rtl_->trace_read_error_o != 0};
      if (!beat.error) std::memcpy(&beat.data, words + index * kBeatBytes, kBeatBytes);
      expected_r_beats_.push(beat);
    }
  }
  if (starts(kWriteUnit) && rtl_->trace_flush_o != 0) forget(rtl_->trace_line_o[kWriteUnit]);
  if (starts(kEvictUnit)) evicted_line_ = rtl_->trace_line_o[kEvictUnit];
  if (starts(kRefillUnit)) begin_refill(rtl_->trace_line_o[kRefillUnit], out.response(kRead)->get_address());
  if (rtl_->trace_write_ends_o != 0) unfinished_writes_.pop();
}

void VerilatedLlc::take_bus_handshakes() {
  if (rtl_->w_valid_i != 0 && rtl_->w_ready_o != 0) w_beats_.pop();
  if (rtl_->ar_valid_i != 0 && rtl_->ar_ready_o != 0) accept(kRead);
  if (rtl_->aw_valid_i != 0 && rtl_->aw_ready_o != 0) accept(kWrite);
  if (rtl_->r_ready_i != 0) {
    const Beat expected = expected_r_beats_.pop();
    check((poked || rtl_->r_data_o == expected.data) && (rtl_->r_resp_o != 0) == expected.error &&
              (rtl_->r_last_o != 0) == expected.last,
          "an R beat of the LLC differs from its response");
  }
}

void VerilatedLlc::take_memory_handshakes() {
  if (rtl_->mem_w_ready_i != 0) {
    const Beat expected = expected_memory_w_beats_.pop();
    check((poked || rtl_->mem_w_data_o == expected.data) && rtl_->mem_w_strb_o == expected.strobe &&
              (rtl_->mem_w_last_o != 0) == expected.last,
          "a W beat of the LLC differs from its request");
  }
  if (rtl_->mem_r_ready_o != 0) {
    ++memory_r_beat_;
    if (rtl_->mem_r_last_i != 0) {
      memory_r_beat_ = 0;
      end_refill();
      finish_memory_response(kRead);
    }
  }
  if (rtl_->mem_b_valid_i != 0 && rtl_->mem_b_ready_o != 0) finish_memory_response(kWrite);
}

void VerilatedLlc::accept(Channel channel) {
  Payload& payload = in.accept(channel);
  requests_[channel].push_back({&payload, axi(payload).id});
  if (channel == kRead) return;
  unfinished_writes_.push(&payload);
  for (unsigned index = 0; index < beats_of(payload); ++index) w_beats_.push(beat_of(payload, index));
}

Payload& VerilatedLlc::answered(Channel channel, std::uint16_t id) {
  const auto request = std::ranges::find(requests_[channel], id, &Request::id);
  check(request != requests_[channel].end(), "the LLC answers a request that nobody made");
  Payload& payload = *request->payload;
  requests_[channel].erase(request);
  return payload;
}

void VerilatedLlc::begin_read_response() {
  Payload& payload = answered(kRead, rtl_->r_id_o);
  const unsigned beats = beats_of(payload);
  for (unsigned index = 0; index < beats; ++index) {
    const Beat& beat = expected_r_beats_[index];
    const Lanes lanes(payload, index);
    const std::uint64_t data = beat.data >> (8 * lanes.first);
    std::memcpy(lanes.bytes, &data, lanes.count);
    if (beat.error) payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }
  expected_r_beats_[beats - 1].last = true;
  in.respond(payload);
}

void VerilatedLlc::begin_write_response() {
  Payload& payload = answered(kWrite, rtl_->b_id_o);
  if (rtl_->b_resp_o != 0) payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  in.respond(payload);
}

void VerilatedLlc::send_memory_write() {
  const Address address = rtl_->mem_aw_addr_o;
  const std::uint8_t* data = line_bytes(evicted_line_);
  unsigned bytes = kLlcLineBytes - address % kLlcLineBytes;
  if (evicted_line_ == bypass_line()) {
    const Payload& original = *unfinished_writes_.front();
    const unsigned offset = address - original.get_address();
    data = original.get_data_ptr() + offset;
    bytes = std::min(bytes, original.get_data_length() - offset);
  }
  Payload& payload = pool.make(kWrite, address, bytes, rtl_->mem_aw_id_o);
  std::memcpy(payload.get_data_ptr(), data, bytes);
  check(rtl_->mem_aw_len_o + 1U == beats_of(payload), "an AW of the LLC has the wrong length");
  for (unsigned index = 0; index < beats_of(payload); ++index) expected_memory_w_beats_.push(beat_of(payload, index));
  send_to_memory(payload);
}

}  // namespace

std::unique_ptr<LlcBlock> make_verilated_llc(const sc_core::sc_module_name& name, Clock& clock) {
  return std::make_unique<VerilatedLlc>(name, clock);
}

}  // namespace vp
