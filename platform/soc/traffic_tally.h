#pragma once

#include <array>
#include <cstdint>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/tap.h"
#include "models/memory/axi_ids.h"
#include "platform/soc/latency_histogram.h"

namespace vp {

/// The simulator's own count of the DRAM requests on one link, which firmware's figures can be checked against.
class TrafficTally final : public LinkObserver {
 public:
  struct Counts {
    /// By channel.
    std::array<std::uint64_t, 2> requests{};
    std::uint64_t answered_reads = 0;
    /// From request to last beat, as an SPU measures it.
    Cycle read_latency_sum = 0;
    Cycle worst_read_latency = 0;
    /// Since start_window().
    Cycle worst_in_window = 0;
  };

  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override;
  Phases phases() const override { return kBeginRequest | kBeginResponse; }
  const Counts& counts() const { return counts_; }
  /// Since start_window().
  const LatencyHistogram& latencies() const { return latencies_; }
  void start_window() {
    counts_.worst_in_window = 0;
    latencies_ = {};
  }

 private:
  Counts counts_;
  /// By ID. A core has one read at a time for each.
  std::array<Cycle, 16> read_sent_{};
  LatencyHistogram latencies_;
};

/// The same for the LLC's memory port, by the source whose miss caused the request.
class MemoryTally final : public LinkObserver {
 public:
  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override;
  Phases phases() const override { return kBeginRequest; }
  std::uint64_t requests(unsigned source, Channel channel) const { return requests_.at(source)[channel]; }

 private:
  std::array<std::array<std::uint64_t, 2>, kMaxSources> requests_{};
};

}  // namespace vp
