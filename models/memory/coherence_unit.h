#pragma once

#include <array>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/fifo.h"
#include "models/bus/ports.h"
#include "models/bus/round_robin.h"
#include "models/memory/config.h"

namespace vp {

/// The arbitration of the board's coherence unit (Culsans). One state machine takes a shareable request and holds it
/// until its last beat has returned, while write-backs, instruction fills and device accesses go around it.
/// The snoop round takes its time but asks no cache: the L1s are not coherent.
class CoherenceUnit final : public Block {
 public:
  CoherenceUnit(const sc_core::sc_module_name& name, Clock& clock, const CoherenceUnitConfig& config);

  TargetSocket& core(unsigned index) { return cores_.at(index).socket; }
  InitiatorSocket& out() { return out_.socket; }
  Cycle tick(Cycle now) override;

 private:
  /// Per channel, a bit for each core.
  using CoreMasks = std::array<std::uint32_t, 2>;

  CoherenceUnit(const sc_core::sc_module_name& name, Clock& clock, const CoherenceUnitConfig& config,
                const SubordinatePort::DebugHandler& forward_debug);

  Payload& accept(unsigned core, Channel channel);
  void grant_state_machine(const CoreMasks& waiting, Cycle now);
  /// Returns whether a requester is left that the next cycle may serve.
  bool issue(Channel channel, std::uint32_t direct, Cycle now);
  void return_responses(Channel channel, Cycle now);

  CoherenceUnitConfig config_;
  std::array<SubordinatePort, VP_NUM_CORES> cores_;
  ManagerPort out_{"out", *this};

  Payload* held_ = nullptr;
  /// kNever unless the held request has yet to be issued.
  Cycle issue_at_ = kNever;
  /// kNever while a request is held.
  Cycle free_at_ = 0;
  RoundRobin channel_arbiter_;
  std::array<RoundRobin, 2> grant_arbiters_;
  std::array<RoundRobin, 2> output_arbiters_;
  std::array<TimedFifo<Payload*, 8>, 2> responses_;
};

}  // namespace vp
