#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "models/bus/tap.h"
#include "models/core/core_observer.h"
#include "platform/instruments/profile/profile_result.h"
#include "platform/soc/latency_wraps.h"
#include "platform/soc/traffic_tally.h"

namespace vp {

/// One core's events since cycle 0, from its commits and its links. It may be read inside a cycle.
class TrueCounts {
 public:
  /// `on_wrap` is told of each read that is too slow for an SPU to time.
  explicit TrueCounts(
      unsigned core, std::function<void()> on_wrap = [] {})
      : core_(core), wraps_([tell = std::move(on_wrap)](const Payload& /*read*/, Cycle /*last_beat*/) { tell(); }) {}

  LinkObserver& core_link() { return core_link_; }
  LinkObserver& memory_link() { return memory_link_; }
  void count(const Commit& commit) { loads_ += commit.is_load ? 1 : 0; }

  Events read(Cycle now) {
    if (static_cast<std::int64_t>(now) > settled_.cycles) {
      settled_ = {.cycles = static_cast<std::int64_t>(now),
                  .l1d_misses = refills_,
                  .llc_reads = static_cast<std::int64_t>(traffic_.counts().requests[kRead]),
                  .read_latency = static_cast<std::int64_t>(traffic_.counts().read_latency_sum),
                  .dram_reads = static_cast<std::int64_t>(memory_.requests(core_, kRead))};
    }
    settled_.loads = loads_;
    return settled_;
  }

 private:
  struct Link final : LinkObserver {
    Link(TrueCounts& tally, bool to_memory) : tally(tally), to_memory(to_memory) {}

    Phases phases() const override { return to_memory ? tally.memory_.phases() : tally.traffic_.phases(); }
    void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override {
      tally.read(sent);
      if (to_memory) return tally.memory_.on_phase(payload, phase, sent);
      tally.traffic_.on_phase(payload, phase, sent);
      if (payload.is_read()) tally.wraps_.on_phase(payload, phase, sent);
      if (phase == tlm::BEGIN_REQ && is_fill(axi(payload).coherence)) ++tally.refills_;
    }

    TrueCounts& tally;
    bool to_memory;
  };

  unsigned core_;
  Link core_link_{*this, false};
  Link memory_link_{*this, true};

  TrafficTally traffic_;
  MemoryTally memory_;
  LatencyWraps wraps_;
  std::int64_t refills_ = 0;
  std::int64_t loads_ = 0;
  /// The links' counts before this cycle. What it has added so far depends on the order of ticks.
  Events settled_;
};

}  // namespace vp
