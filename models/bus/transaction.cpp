#include "models/bus/transaction.h"

#include <algorithm>

namespace vp {

void copy_overlap(Payload& payload, Address address, std::span<const std::uint8_t> bytes) {
  const Address first = std::max<Address>(payload.get_address(), address);
  const Address end = std::min<Address>(payload.get_address() + payload.get_data_length(), address + bytes.size());
  if (first < end)
    std::ranges::copy(bytes.subspan(first - address, end - first), &data_of(payload)[first - payload.get_address()]);
}

void PayloadPool::grow() {
  LinkPayload& payload = entries_.emplace_back();
  payload.set_mm(this);
  payload.set_data_ptr(payload.buffer.data());
  unused_.reserve(entries_.size());
  unused_.push_back(&payload);
}

}  // namespace vp
