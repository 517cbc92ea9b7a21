#pragma once

#include <array>
#include <cstdint>

#include "models/bus/wires.h"
#include "models/memory/axi_ids.h"
#include "models/memory/ddr4_controller.h"
#include "models/memory/ram.h"

namespace vp {

/// DRAM with banks, behind a controller that answers a write once it is queued, and returns reads in order. The fixed
/// latencies of the configuration are the controller's own.
class Ddr4 final : public Memory {
 public:
  Ddr4(const sc_core::sc_module_name& name, Clock& clock, Address base, std::size_t bytes, const DramConfig& config);

  Cycle tick(Cycle now) override;
  std::uint64_t count(unsigned source, Ddr4Controller::Outcome outcome) const { return counts_.at(source).at(outcome); }

  /// A packet for each request. Its ID is one more than the outcome, and its info 1 for a write.
  Output<EventPacket> events{"events"};

 private:
  struct Read {
    Payload* payload = nullptr;
    Cycle ready = kNever;
  };

  /// The first of the DRAM's cycles that begins in the SoC's, or later; and the SoC's in which one begins.
  Cycle to_dram(Cycle cycle) const { return (cycle * kPicosecondsPerMicrosecond + step_ - 1) / step_; }
  Cycle to_soc(Cycle cycle) const { return cycle * step_ / kPicosecondsPerMicrosecond; }
  bool accept(Channel channel, Cycle now);
  void run_until(Cycle cycle);

  static constexpr Cycle kPicosecondsPerMicrosecond = 1'000'000;
  DramConfig config_;
  /// tCK in picoseconds, times the SoC's megahertz.
  Cycle step_;
  Ddr4Controller controller_;
  Fifo<Read, Ddr4Controller::kQueueDepth> reads_;
  std::uint64_t answered_reads_ = 0;
  TimedFifo<Payload*, Ddr4Controller::kQueueDepth> writes_;
  Cycle write_beats_end_ = 0;
  /// The port takes one in each cycle.
  Fifo<EventPacket, 4 * Ddr4Controller::kQueueDepth> packets_;
  std::array<std::array<std::uint64_t, 3>, kMaxSources> counts_{};
};

}  // namespace vp
