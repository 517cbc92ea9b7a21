#include "tests/models/memory/llc_traffic.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace vp::test {

void LlcTraffic::add(unsigned bursts, unsigned lines) {
  to_send_ += bursts;
  lines_ = lines;
  wake(clock().elapsed());
}

LlcTraffic::Burst LlcTraffic::draw(Channel channel) {
  Address address = VP_DRAM_BASE + random_() % 24 * kWayBytes + random_() % 256;
  if (lines_ != 0) {
    address = kCheckedStart + random_() % (64 * lines_);
  } else if (random_() % 10 == 0) {
    address = VP_LLC_SCRATCHPAD_BASE + random_() % 2 * kWayBytes + random_() % 256;
  }
  if (random_() % 2 == 0) return {channel, address - address % 16, 16};
  return {channel, address, static_cast<unsigned>(1 + random_() % (random_() % 2 == 0 ? 8 : kMaxBurstBytes))};
}

bool LlcTraffic::conflicts(const Burst& burst) const {
  return std::ranges::any_of(in_flight_, [&](const auto& entry) {
    const Burst& other = entry.second;
    return (burst.channel == kWrite || other.channel == kWrite) && burst.address < other.address + other.bytes &&
           other.address < burst.address + burst.bytes;
  });
}

void LlcTraffic::write_reference(Address address, std::span<std::uint8_t> data) {
  for (std::uint8_t& byte : data) reference_[address++] = byte = random_();
}

void LlcTraffic::expect_reference(Address address, std::span<const std::uint8_t> data) {
  if (address < kCheckedStart) return;
  for (const std::uint8_t byte : data) {
    ASSERT_EQ(byte, reference_[address]) << "at " << std::hex << address << std::dec << " in cycle " << clock().now();
    ++address;
  }
}

void LlcTraffic::debug_access(Channel channel) {
  const Burst burst = draw(channel);
  if (burst.address < kCheckedStart || conflicts(burst)) return;
  std::vector<std::uint8_t> data(burst.bytes);
  if (channel == kWrite) write_reference(burst.address, data);
  ASSERT_TRUE(debug_transfer(*port.socket.operator->(), channel, burst.address, data));
  expect_reference(burst.address, data);
}

Cycle LlcTraffic::tick(Cycle now) {
  Cycle due = kNever;
  for (const Channel channel : kChannels) {
    if (const Payload* payload = port.response(channel); payload != nullptr && takes_from_[channel] <= now) {
      const Burst burst = in_flight_.extract(payload).mapped();
      EXPECT_TRUE(payload->is_response_ok() || burst.address < VP_DRAM_BASE);
      if (channel == kRead) expect_reference(burst.address, data_of(*payload));
      // Now and then it ends a burst early, like a manager that knows nothing of beats.
      port.finish(channel, random_() % 8 == 0 ? 0 : response_beats_of(*payload) - 1);
      takes_from_[channel] = now + random_() % (slowness_ + 1);
    }
    if (port.response(channel) != nullptr) due = now + 1;
    if (to_send_ == 0 || !port.can_send(channel)) continue;
    due = now + 1;
    if (sends_from_[channel] > now) continue;
    const Burst burst = draw(channel);
    if (conflicts(burst)) continue;
    Payload& payload = pool_.make(channel, burst.address, burst.bytes, random_() % 20);
    if (channel == kWrite) write_reference(burst.address, data_of(payload));
    in_flight_[&payload] = burst;
    port.send(payload);
    --to_send_;
    // A pause lets the LLC fall asleep.
    if (random_() % 16 == 0) sends_from_.fill(now + random_() % 300);
  }
  return due;
}

}  // namespace vp::test
