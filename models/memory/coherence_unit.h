#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/fifo.h"
#include "models/bus/ports.h"
#include "models/bus/round_robin.h"
#include "models/memory/config.h"
#include "models/memory/snoop_round.h"

namespace vp {

/// The board's coherence unit (Culsans). One state machine takes a shareable request, snoops the other caches, and
/// answers from one of them or passes the request on. By default it holds the request until its last beat has
/// returned. Write-backs, instruction fills and device accesses go around it.
class CoherenceUnit final : public Block {
 public:
  /// What came of one core's requests.
  struct Counts {
    std::uint64_t upgrades = 0;
    /// Fills that another cache supplied.
    std::uint64_t transfers = 0;
    /// Other caches' dirty lines that the unit wrote to the LLC.
    std::uint64_t cleans = 0;
  };

  CoherenceUnit(const sc_core::sc_module_name& name, Clock& clock, const CoherenceUnitConfig& config,
                unsigned cores = VP_BOARD_CORES);

  /// A debug read through it sees every L1.
  TargetSocket& core(unsigned index) { return requesters_.at(index)->port.socket; }
  /// Adds a requester without a cache, after the cores. None of its requests may cross an L1 line.
  TargetSocket& add_requester(const std::string& name);
  /// Each core needs one.
  void connect_cache(unsigned core, SnoopPort& cache) {
    cache.connect(*this);
    round_.connect(core, cache);
  }
  InitiatorSocket& out() { return out_.socket; }
  const Counts& counts(unsigned core) const { return requesters_.at(core)->counts; }
  Cycle tick(Cycle now) override;

 private:
  /// Per channel, a bit for each requester.
  using CoreMasks = std::array<std::uint32_t, 2>;
  enum class Step { kIdle, kDecoding, kSnooping, kCleaning, kAwaitingClean, kAnswering, kIssuing };
  /// The right to have one request in the state machine or behind it.
  struct Slot {
    /// Until its response arrives.
    const Payload* request = nullptr;
    Cycle free_at = 0;
  };

  struct Requester {
    Requester(const std::string& name, CoherenceUnit& owner)
        : port(name.c_str(), owner, [&owner](Payload& payload) { return owner.transport_debug(payload); }) {}

    SubordinatePort port;
    /// A plain shareable write waits here, not on its link: a snoop may be waiting for a write-back behind it.
    Payload* parked = nullptr;
    /// Per channel, the line of the last response that was returned, if its request was shareable.
    std::array<Address, 2> returned{};
    Counts counts;
  };

  unsigned transport_debug(Payload& payload);

  bool take_response_early(Channel channel);
  bool sort_read_early(unsigned core);
  void sort_requests(Channel channel);
  Payload& accept(unsigned core, Channel channel);
  /// These return when they are next due.
  Cycle grant(Cycle now);
  Cycle run_state_machine(Cycle now);
  Cycle begin_snoop_round(Cycle at);
  void find_next_slot();
  bool line_is_busy();
  void end_snoop_round();
  void after_cleaning();
  void answer(Cycle now);
  /// Returns whether a requester is left that the next cycle may serve.
  bool issue(Channel channel);
  void take_response(Channel channel, Cycle arrival);
  void queue_response(Payload& payload, Cycle arrival);
  void return_response(Channel channel, Cycle now);

  CoherenceUnitConfig config_;
  std::vector<std::unique_ptr<Requester>> requesters_;
  ManagerPort out_{"out", *this};
  SnoopRound round_;
  PayloadPool pool_;

  /// The requests that have yet to be sorted, those for the state machine, and those that go around it.
  CoreMasks offered_{};
  CoreMasks shareable_{};
  CoreMasks direct_{};

  std::vector<Slot> slots_;
  /// The one that is free first.
  Slot* next_slot_ = slots_.data();
  Step step_ = Step::kIdle;
  Payload* held_ = nullptr;
  /// The write of another cache's dirty line, on the held request's account.
  Payload* clean_ = nullptr;
  Cycle snoop_at_ = kNever;
  /// Passed on, and not yet answered.
  unsigned open_writes_ = 0;

  RoundRobin channel_arbiter_;
  std::array<RoundRobin, 2> grant_arbiters_;
  std::array<RoundRobin, 2> output_arbiters_;
  std::array<TimedFifo<Payload*, 8>, 2> responses_;
};

}  // namespace vp
