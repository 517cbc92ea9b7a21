#pragma once

#include <array>
#include <deque>
#include <map>
#include <random>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/ports.h"

namespace vp::test {

/// A DRAM that keeps requests waiting and answers them after a random time, in order.
class ErraticMemory final : public Block {
 public:
  /// Each wait lasts up to `slowness` cycles.
  ErraticMemory(const sc_core::sc_module_name& name, Clock& clock, unsigned seed, unsigned slowness)
      : Block(name, clock), random_(seed), slowness_(slowness) {}

  Cycle tick(Cycle now) override {
    Cycle due = kNever;
    for (const Channel channel : kChannels) {
      auto& responses = responses_[channel];
      if (port.request(channel) != nullptr && accepts_from_[channel] <= now) {
        Payload& payload = port.accept(channel);
        if (transfer(payload) == 0) payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
        const Cycle complete = now + (channel == kWrite ? beats_of(payload) : 0);
        accepts_from_[channel] = complete + random_() % (4 * slowness_ + 1);
        responses.emplace_back(&payload, complete + random_() % (slowness_ + 1));
      }
      if (!responses.empty() && responses.front().second <= now && port.can_respond(channel)) {
        port.respond(*responses.front().first);
        responses.pop_front();
      }
      if (port.request(channel) != nullptr || !responses.empty()) due = now + 1;
    }
    return due;
  }

  SubordinatePort port{"port", *this, [this](Payload& payload) { return transfer(payload); }};

 private:
  unsigned transfer(const Payload& payload) {
    Address address = payload.get_address();
    if (address < VP_DRAM_BASE) return 0;
    for (std::uint8_t& byte : data_of(payload)) {
      std::uint8_t& stored = lines_[address / 64][address % 64];
      if (payload.is_write()) stored = byte;
      byte = stored;
      ++address;
    }
    return payload.get_data_length();
  }

  std::mt19937 random_;
  unsigned slowness_;
  std::map<Address, std::array<std::uint8_t, 64>> lines_;
  std::array<Cycle, 2> accepts_from_{};
  std::array<std::deque<std::pair<Payload*, Cycle>>, 2> responses_;
};

}  // namespace vp::test
