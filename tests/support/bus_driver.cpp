#include "tests/support/bus_driver.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace vp::test {

std::uint64_t Transfer::value() const {
  std::uint64_t result = 0;
  std::memcpy(&result, data.data(), std::min(data.size(), sizeof result));
  return result;
}

Transfer read_of(Address address, unsigned bytes, AxiFields axi) {
  return {.channel = kRead, .address = address, .data = std::vector<std::uint8_t>(bytes), .axi = axi};
}

Transfer write_of(Address address, unsigned bytes, std::uint64_t value, AxiFields axi) {
  Transfer transfer = read_of(address, bytes, axi);
  transfer.channel = kWrite;
  std::memcpy(transfer.data.data(), &value, std::min<std::size_t>(bytes, sizeof value));
  return transfer;
}

const Transfer& BusDriver::post(Transfer transfer) {
  Transfer& queued = transfers_.emplace_back(std::move(transfer));
  waiting_[queued.channel].push_back(&queued);
  wake(clock().elapsed());
  return queued;
}

void BusDriver::drain() {
  constexpr Cycle kPatience = 1'000'000;
  const Cycle deadline = clock().elapsed() + kPatience;
  while (!waiting_[kRead].empty() || !waiting_[kWrite].empty() || !in_flight_.empty()) {
    if (clock().elapsed() > deadline) throw std::runtime_error("a transfer was never answered");
    clock().run(1);
  }
}

const Transfer& BusDriver::run(Transfer transfer) {
  const Transfer& queued = post(std::move(transfer));
  drain();
  return queued;
}

std::uint32_t BusDriver::peek32(Address address) {
  Transfer word = read_of(address, 4);
  clock().elaborate();
  if (!debug_transfer(*port.socket.operator->(), kRead, address, word.data)) throw std::runtime_error("peek refused");
  return word.value();
}

void BusDriver::poke(Address address, std::vector<std::uint8_t> data) {
  clock().elaborate();
  if (!debug_transfer(*port.socket.operator->(), kWrite, address, data)) throw std::runtime_error("poke refused");
}

Cycle BusDriver::tick(Cycle now) {
  Cycle due = kNever;
  for (const Channel channel : kChannels) {
    if (const Payload* payload = port.response(channel)) {
      Transfer& transfer = *in_flight_.extract(payload).mapped();
      std::ranges::copy(data_of(*payload), transfer.data.begin());
      transfer.axi = axi(*payload);
      transfer.answered = now;
      transfer.ok = payload->is_response_ok();
      port.finish(channel, response_beats_of(*payload) - 1);
    }
    if (waiting_[channel].empty()) continue;
    Transfer& transfer = *waiting_[channel].front();
    if (transfer.not_before > now) {
      due = std::min(due, transfer.not_before);
    } else if (port.can_send(channel)) {
      Payload& payload = pool_.make(channel, transfer.address, transfer.data.size());
      std::ranges::copy(transfer.data, payload.get_data_ptr());
      axi(payload) = transfer.axi;
      transfer.sent = now;
      in_flight_[&payload] = &transfer;
      waiting_[channel].pop_front();
      port.send(payload);
      due = now + 1;
    }
  }
  return due;
}

}  // namespace vp::test
