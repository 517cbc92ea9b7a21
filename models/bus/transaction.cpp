#include "models/bus/transaction.h"

#include <algorithm>

#include "models/bus/check.h"

namespace vp {

void copy_overlap(Payload& payload, Address address, std::span<const std::uint8_t> bytes) {
  const Address first = std::max<Address>(payload.get_address(), address);
  const Address end = std::min<Address>(payload.get_address() + payload.get_data_length(), address + bytes.size());
  if (first < end)
    std::ranges::copy(bytes.subspan(first - address, end - first), &data_of(payload)[first - payload.get_address()]);
}

Payload& PayloadPool::make(Channel channel, Address address, unsigned bytes, std::uint16_t id) {
  check(bytes > 0 && bytes <= kMaxBurstBytes, "a burst has 1 to 64 bytes");
  if (unused_.empty()) {
    Entry& entry = entries_.emplace_back();
    entry.payload.set_mm(this);
    entry.payload.set_data_ptr(entry.data.data());
    entry.payload.set_extension(new AxiExtension);  // The payload owns it.
    unused_.reserve(entries_.size());
    unused_.push_back(&entry.payload);
  }
  Payload& payload = *unused_.back();
  unused_.pop_back();
  payload.set_command(channel == kWrite ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  payload.set_address(address);
  payload.set_data_length(bytes);
  payload.set_streaming_width(bytes);
  payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  axi(payload) = {.id = id};
  return payload;
}

}  // namespace vp
