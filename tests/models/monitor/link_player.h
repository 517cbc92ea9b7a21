#pragma once

#include <map>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/tap.h"

namespace vp::test {

/// One transaction, with the cycles in which its channels are valid and ready on the pins.
struct Exchange {
  Channel channel = kRead;
  std::uint16_t id = 0;
  Address address = VP_DRAM_BASE;
  unsigned bytes = 8;
  Cycle request = kNever;
  Cycle request_wait = 0;
  /// The first beat.
  Cycle response = kNever;
  Cycle response_wait = 0;
};

/// Plays both ends of the link from a script, which lets it go faster than our own ports would.
class LinkPlayer final : public Block, tlm::tlm_fw_transport_if<>, tlm::tlm_bw_transport_if<> {
 public:
  LinkPlayer(const sc_core::sc_module_name& name, Clock& clock, Tap& link) : Block(name, clock) {
    manager_.bind(link.in);
    link.out.bind(subordinate_);
  }

  void add(const Exchange& exchange) {
    Payload& payload = pool_.make(exchange.channel, exchange.address, exchange.bytes, exchange.id);
    if (exchange.request != kNever) {
      script_.emplace(exchange.request - 1, Step{&payload, tlm::BEGIN_REQ, 0});
      script_.emplace(exchange.request + exchange.request_wait, Step{&payload, tlm::END_REQ, 0});
    }
    if (exchange.response != kNever) {
      script_.emplace(exchange.response - 1, Step{&payload, tlm::BEGIN_RESP, 0});
      script_.emplace(exchange.response + exchange.response_wait,
                      Step{&payload, tlm::END_RESP, response_beats_of(payload) - 1});
    }
  }

  Cycle tick(Cycle now) override {
    for (; !script_.empty() && script_.begin()->first == now; script_.erase(script_.begin())) {
      const Step& step = script_.begin()->second;
      tlm::tlm_phase phase = step.phase;
      sc_core::sc_time delay = clock().duration(step.delay);
      if (step.phase == tlm::BEGIN_REQ || step.phase == tlm::END_RESP) {
        manager_->nb_transport_fw(*step.payload, phase, delay);
      } else {
        subordinate_->nb_transport_bw(*step.payload, phase, delay);
      }
    }
    return script_.empty() ? kNever : script_.begin()->first;
  }

 private:
  struct Step {
    Payload* payload;
    tlm::tlm_phase_enum phase;
    Cycle delay;
  };

  tlm::tlm_sync_enum nb_transport_fw(Payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return tlm::TLM_ACCEPTED;
  }
  tlm::tlm_sync_enum nb_transport_bw(Payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return tlm::TLM_ACCEPTED;
  }
  void b_transport(Payload& /*payload*/, sc_core::sc_time& /*delay*/) override {}
  bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }
  unsigned transport_dbg(Payload& /*payload*/) override { return 0; }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

  LinkInitiatorSocket manager_{"manager", clock(), *this};
  LinkTargetSocket subordinate_{"subordinate", clock(), *this};
  PayloadPool pool_;
  std::multimap<Cycle, Step> script_;
};

}  // namespace vp::test
