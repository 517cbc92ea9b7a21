#pragma once

#include <array>
#include <cstdint>

#include "models/bus/tap.h"
#include "models/memory/axi_ids.h"
#include "platform/soc/latency_parts.h"

namespace vp {

/// Follows each core's reads of DRAM addresses over three links, and sums where their cycles go. It looks into no
/// block, so it serves every form of them. Nothing depends on the order of a cycle's calls.
class LatencySplit {
 public:
  LatencySplit();
  LatencySplit(const LatencySplit&) = delete;
  LatencySplit& operator=(const LatencySplit&) = delete;

  /// For the links from a core, or another source, to the coherence unit, from the crossbar to the LLC, and from there
  /// to DRAM.
  LinkObserver& core_link(unsigned core) { return cores_.at(core); }
  LinkObserver& llc_link() { return llc_link_; }
  LinkObserver& memory_link() { return memory_link_; }

  /// Over the reads that have been answered. Together they are TrafficTally's read_latency_sum.
  const LatencyParts<Cycle>& sums(unsigned core) const { return cores_.at(core).sums; }

 private:
  struct Read {
    Address address = 0;
    Cycle sent = 0;
    Cycle reached_llc = kNever;
    Cycle eviction_sent = kNever;
    Cycle eviction_cycles = 0;
    Cycle refill_sent = kNever;
    /// All but the path, which is the rest.
    LatencyParts<Cycle> parts{};
  };
  /// The reads that are inside the LLC, by their ID there.
  using ReadsInLlc = std::array<Read*, kMaxSources << kSlotBits>;

  struct CoreLink final : LinkObserver {
    void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override;
    Phases phases() const override { return kBeginRequest | kEndRequest | kBeginResponse; }

    /// By ID. A core has one read at a time for each.
    std::array<Read, 1U << kCoreIdBits> reads{};
    /// A bit for each of them that is unanswered and has not reached the LLC.
    std::uint32_t under_way = 0;
    /// The one that the coherence unit has yet to accept.
    Read* offered = nullptr;
    LatencyParts<Cycle> sums{};
  };
  struct LlcLink final : LinkObserver {
    explicit LlcLink(LatencySplit& owner) : split(owner) {}
    void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override;
    Phases phases() const override { return kBeginRequest | kBeginResponse; }
    LatencySplit& split;
  };
  struct MemoryLink final : LinkObserver {
    explicit MemoryLink(const ReadsInLlc& reads) : in_llc(reads) {}
    void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override;
    Phases phases() const override { return kBeginRequest | kBeginResponse; }
    const ReadsInLlc& in_llc;
  };

  std::array<CoreLink, kMaxSources> cores_;
  ReadsInLlc in_llc_{};
  LlcLink llc_link_;
  MemoryLink memory_link_;
};

}  // namespace vp
