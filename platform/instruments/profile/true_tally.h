#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "models/bus/tap.h"
#include "models/core/core_observer.h"
#include "platform/instruments/profile/spool.h"
#include "platform/soc/latency_wraps.h"
#include "platform/soc/traffic_tally.h"

namespace vp {

/// The simulator's own account of calls on one core, from its commits and its links. It uses neither the APMU nor the
/// exits that were found in the code: a call lasts until a jump to its return address, with its stack pointer.
class TrueTally final : public CoreObserver {
 public:
  using Listener = std::function<void(std::size_t function, const Call&)>;

  /// `probed`: breakpoints replace the entries and the return addresses.
  TrueTally(unsigned core, const std::vector<Address>& entries, bool probed, Listener listener);

  LinkObserver& core_link() { return core_link_; }
  LinkObserver& memory_link() { return memory_link_; }

  void on_commit(const Commit& commit, Cycle now) override;
  void on_trap(const Trap& trap, Cycle now) override;
  void on_trap_return(Cycle now) override;
  /// Ends the calls that are open, and ignores all that follows.
  void finish(Cycle now);

 private:
  struct Link final : LinkObserver {
    Link(TrueTally& tally, bool to_memory) : tally(tally), to_memory(to_memory) {}
    void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override;
    TrueTally& tally;
    bool to_memory;
  };
  struct Frame {
    Call call;
    Events start;
    Address return_address;
    Address stack_pointer;
    unsigned trap_depth;
    /// When a longjmp or the like left it, and from which stack pointer. A coroutine comes back to that.
    std::optional<Events> left_at{};
    Address left_from = 0;
  };
  struct Function {
    Address entry;
    std::uint64_t calls = 0;
    std::vector<Frame> frames{};
  };

  Events read(Cycle now);
  void note_wrapped_latency();
  void enter(Address pc, Cycle now);
  void switch_stacks(Address from, Cycle now);
  void leave(Function& function, Cycle now, Call::Status status);
  void leave_while(const std::function<bool(const Frame&)>& ends, Cycle now, Call::Status status);

  unsigned core_;
  bool probed_;
  Listener listener_;
  std::vector<Function> functions_;
  Link core_link_{*this, false};
  Link memory_link_{*this, true};

  TrafficTally traffic_;
  MemoryTally memory_;
  LatencyWraps wraps_{[this](const Payload& /*read*/, Cycle /*last_beat*/) { note_wrapped_latency(); }};
  std::int64_t refills_ = 0;
  std::int64_t loads_ = 0;
  /// The links' counts before this cycle. What it has added so far depends on the order of ticks.
  Events settled_;

  std::array<std::uint64_t, 32> registers_{};
  /// The stack pointer that a load has replaced since the last jump.
  std::optional<Address> replaced_stack_;
  bool after_call_ = false;
  unsigned trap_depth_ = 0;
  bool finished_ = false;
};

}  // namespace vp
