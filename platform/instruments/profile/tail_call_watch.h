#pragma once

#include <array>
#include <map>
#include <set>

#include "models/core/core_observer.h"
#include "platform/instruments/profile/profile_plan.h"
#include "platform/instruments/profile/spool.h"

namespace vp {

/// Follows the calls of a function that leaves by tail calls. Its landings and the routines that it ends in may serve
/// others too, and a pointer may lead back into it. A milestone counts those hits like any other, so this notes which
/// they are.
class TailCallWatch final : public CoreObserver {
 public:
  TailCallWatch(const ProfilePlan& plan, std::size_t function, unsigned pass, const std::filesystem::path& spool);

  void on_commit(const Commit& commit, Cycle now) override;
  void on_trap(const Trap& /*trap*/, Cycle /*now*/) override { ++trap_depth_; }
  void on_trap_return(Cycle /*now*/) override { trap_depth_ -= trap_depth_ != 0 ? 1 : 0; }
  /// Ignores all that follows.
  void close();

 private:
  struct Frame {
    Address return_address = 0;
    unsigned trap_depth = 0;
    bool escaped = false;
    /// Where its direct tail calls have led, and whether that entry is still to come.
    unsigned routine = 0;
    bool jumping = false;
  };
  struct Milestone {
    OutputFile idle_hits;
    std::uint64_t hits = 0;
  };

  /// Returns whether a call that had escaped ends here. That of a trap handler ends at its trap return.
  bool land(Address pc, bool returns_from_trap);
  /// For any point but a landing. Returns whether the hit matters.
  bool pass(std::size_t index);

  const FunctionShape& shape_;
  /// By their PCs.
  std::multimap<Address, std::size_t> points_;
  /// By point, for those that this pass watches.
  std::map<std::size_t, Milestone> milestones_;
  OutputFile landings_file_;
  std::set<Address> landings_;

  /// The open calls, by their stack pointer, which is the same at the entry, at each way out, and at the landing.
  std::map<Address, Frame> frames_;
  std::array<std::uint64_t, 32> registers_{};
  unsigned trap_depth_ = 0;
  bool after_call_ = false;
  bool closed_ = false;
};

}  // namespace vp
