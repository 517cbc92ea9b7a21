#include "models/bus/initiator_bridge.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace vp {
namespace {

tlm::tlm_response_status check_attributes(const Payload& payload) {
  if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) return tlm::TLM_OK_RESPONSE;
  if (payload.get_data_ptr() == nullptr) return tlm::TLM_GENERIC_ERROR_RESPONSE;
  if (payload.get_data_length() == 0) return tlm::TLM_BURST_ERROR_RESPONSE;
  const bool empty_enables = payload.get_byte_enable_ptr() != nullptr && payload.get_byte_enable_length() == 0;
  return empty_enables ? tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE : tlm::TLM_OK_RESPONSE;
}

bool is_enabled(const Payload& payload, unsigned offset) {
  const unsigned char* enables = payload.get_byte_enable_ptr();
  return enables == nullptr || enables[offset % payload.get_byte_enable_length()] != TLM_BYTE_DISABLED;
}

Address address_of_byte(const Payload& payload, unsigned offset) {
  const unsigned width = payload.get_streaming_width();  // 0 is not legal, but is what a payload starts with.
  return payload.get_address() + (width == 0 ? offset : offset % width);
}

/// Whether the bytes from `offset` on, enabled or not, touch a range.
bool rest_overlaps(const Payload& payload, unsigned offset, Address address, unsigned bytes) {
  const unsigned width = payload.get_streaming_width();
  const bool streams = width != 0 && width < payload.get_data_length();
  const Address first = payload.get_address() + (streams ? 0 : offset);
  return address - first < (streams ? width : payload.get_data_length() - offset) || first - address < bytes;
}

/// How many bytes from the enabled one at `offset` on make one burst.
unsigned burst_length(const Payload& payload, unsigned offset, unsigned boundary) {
  const Address address = address_of_byte(payload, offset);
  const unsigned most = std::min<Address>(payload.get_data_length() - offset, boundary - address % boundary);
  unsigned bytes = 1;
  while (bytes < most && is_enabled(payload, offset + bytes) &&
         address_of_byte(payload, offset + bytes) == address + bytes) {
    ++bytes;
  }
  return bytes;
}

}  // namespace

InitiatorBridgeBase::InitiatorBridgeBase(const sc_core::sc_module_name& name, Clock& clock,
                                         const InitiatorBridgeConfig& config)
    : Bridge(name, clock), config_(config) {
  check(std::has_single_bit(config.burst_bytes) && config.burst_bytes <= kMaxBurstBytes,
        "a bridge's bursts are a power of two, up to 64 bytes");
}

void InitiatorBridgeBase::b_transport(Payload& payload, sc_core::sc_time& delay) {
  sc_core::sc_event done;
  const auto transaction = admit(payload, delay, &done);
  try {
    sc_core::wait(done);
  } catch (...) {
    // The thread is being killed or reset, and its payload goes with its stack.
    for (Burst& burst : bursts_[channel_of(payload)]) {
      if (burst.transaction == &*transaction) burst.transaction = nullptr;
    }
    transactions_.remove_if([&](const Transaction& other) { return other.done == &done; });
    throw;
  }
  delay = sc_core::SC_ZERO_TIME;
}

tlm::tlm_sync_enum InitiatorBridgeBase::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                                        sc_core::sc_time& delay) {
  if (phase == tlm::BEGIN_REQ) {
    if (payload.has_mm()) payload.acquire();
    admit(payload, delay, nullptr);
  } else if (phase == tlm::END_RESP && &payload == responding_) {
    end_response(payload, delay);
    return tlm::TLM_COMPLETED;
  } else if (phase == tlm::END_REQ || phase == tlm::BEGIN_RESP || phase == tlm::END_RESP) {
    throw std::runtime_error(fmt::format("the initiator of {} sent {} out of turn", name(), phase.get_name()));
  }
  return tlm::TLM_ACCEPTED;
}

auto InitiatorBridgeBase::admit(Payload& payload, const sc_core::sc_time& delay, sc_core::sc_event* done)
    -> std::list<Transaction>::iterator {
  const Cycle start = clock().next_edge(delay);
  exchange_in(start);
  const auto later = std::ranges::find_if(transactions_, [&](const Transaction& other) { return other.start > start; });
  return transactions_.insert(
      later, {.payload = &payload, .done = done, .start = start, .end = start, .status = check_attributes(payload)});
}

Cycle InitiatorBridgeBase::exchange(Cycle now) {
  for (const Channel channel : kChannels) take_response(channel, now);
  const Cycle due = send_requests(now);
  return std::min(due, return_responses(now));
}

void InitiatorBridgeBase::take_response(Channel channel, Cycle now) {
  const Payload* response = port_.response(channel);
  if (response == nullptr) return;
  const Burst burst = std::exchange(*std::ranges::find(bursts_[channel], response, &Burst::payload), {});
  const Cycle later_beats = response_beats_of(*response) - 1;
  if (Transaction* transaction = burst.transaction) {
    --transaction->open_bursts;
    transaction->end = std::max(transaction->end, now + later_beats);
    if (response->is_response_error()) {
      transaction->status = response->get_response_status();
    } else if (channel == kRead) {
      std::ranges::copy(data_of(*response), transaction->payload->get_data_ptr() + burst.offset);
    }
  }
  port_.finish(channel, later_beats);
}

Cycle InitiatorBridgeBase::send_requests(Cycle now) {
  std::array<bool, 2> held_up{};
  for (Transaction& transaction : transactions_) {
    if (transaction.start > now) return transaction.start;
    bool& channel_held_up = held_up[channel_of(*transaction.payload)];
    if (transaction.all_sent || channel_held_up) continue;
    transaction.all_sent = send_bursts(transaction);
    channel_held_up = !transaction.all_sent;
    if (transaction.all_sent && transaction.done == nullptr) {
      tlm::tlm_phase phase = tlm::END_REQ;
      sc_core::sc_time delay;
      initiator().nb_transport_bw(*transaction.payload, phase, delay);
    }
  }
  return kNever;
}

bool InitiatorBridgeBase::send_bursts(Transaction& transaction) {
  const Payload& payload = *transaction.payload;
  if (payload.get_command() == tlm::TLM_IGNORE_COMMAND || transaction.status != tlm::TLM_OK_RESPONSE) return true;
  const Channel channel = channel_of(payload);
  unsigned& offset = transaction.offset;
  for (;;) {
    while (offset < payload.get_data_length() && !is_enabled(payload, offset)) ++offset;
    if (offset == payload.get_data_length()) return true;
    const Address address = address_of_byte(payload, offset);
    const unsigned bytes = burst_length(payload, offset, config_.burst_bytes);
    const auto free = std::ranges::find(bursts_[channel], nullptr, &Burst::payload);
    if (free == bursts_[channel].end() || overtakes(transaction, address, bytes) || !port_.can_send(channel))
      return false;

    Payload& burst = pool_.make(channel, address, bytes, free - bursts_[channel].begin());
    if (channel == kWrite) std::copy_n(payload.get_data_ptr() + offset, bytes, burst.get_data_ptr());
    *free = {.payload = &burst, .transaction = &transaction, .offset = offset};
    ++transaction.open_bursts;
    offset += bytes;
    port_.send(burst);
  }
}

// AXI keeps no order between channels or IDs, while a TLM initiator counts on that of its accesses to one address.
bool InitiatorBridgeBase::overtakes(const Transaction& transaction, Address address, unsigned bytes) const {
  for (auto earlier = transactions_.begin(); &*earlier != &transaction; ++earlier) {
    if (!earlier->all_sent && rest_overlaps(*earlier->payload, earlier->offset, address, bytes)) return true;
  }
  const auto overlaps = [&](const Burst& burst) {
    return burst.payload != nullptr && rest_overlaps(*burst.payload, 0, address, bytes);
  };
  return std::ranges::any_of(bursts_[kRead], overlaps) || std::ranges::any_of(bursts_[kWrite], overlaps);
}

Cycle InitiatorBridgeBase::return_responses(Cycle now) {
  Cycle due = kNever;
  for (auto next = transactions_.begin(); next != transactions_.end();) {
    const auto current = next++;
    const Transaction transaction = *current;
    if (!transaction.all_sent || transaction.open_bursts != 0) continue;
    const Cycle ready = transaction.done != nullptr ? transaction.end : std::max(transaction.end, response_ends_);
    if (ready > now) {
      due = std::min(due, ready);
      continue;
    }
    transactions_.erase(current);
    transaction.payload->set_response_status(transaction.status);
    transaction.done != nullptr ? transaction.done->notify() : begin_response(*transaction.payload);
  }
  return due;
}

void InitiatorBridgeBase::begin_response(Payload& payload) {
  responding_ = &payload;
  response_ends_ = kNever;
  tlm::tlm_phase phase = tlm::BEGIN_RESP;
  sc_core::sc_time delay;
  const tlm::tlm_sync_enum status = initiator().nb_transport_bw(payload, phase, delay);
  if (status != tlm::TLM_ACCEPTED && responding_ != nullptr) end_response(payload, delay);
}

void InitiatorBridgeBase::end_response(Payload& payload, const sc_core::sc_time& delay) {
  responding_ = nullptr;
  response_ends_ = clock().next_edge(delay);
  exchange_in(response_ends_);
  if (payload.has_mm()) payload.release();
}

bool InitiatorBridgeBase::get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& dmi) {
  // A pointer would go around the caches and the counters. With a refusal, these say what need not be asked again.
  dmi.init();
  dmi.allow_read_write();
  return false;
}

unsigned InitiatorBridgeBase::transport_dbg(Payload& payload) {
  if (payload.get_command() == tlm::TLM_IGNORE_COMMAND || payload.get_data_ptr() == nullptr) return 0;
  return debug_bytes(*port_.socket.operator->(), channel_of(payload), payload.get_address(), data_of(payload));
}

}  // namespace vp
