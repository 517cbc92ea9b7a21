#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "platform/instruments/profile/function_shape.h"
#include "platform/instruments/profile/spool.h"

namespace vp {

/// Pairs the entries and exits of one function. A reading tells how often each point was passed but not in which order,
/// so the tracker takes an order that the code allows. A hit that fits nowhere yet waits for a later reading.
class CallTracker {
 public:
  /// `merged`: the hits come from several passes, so an exit may be reported after the next entry.
  CallTracker(const FunctionShape& shape, bool merged, std::function<void(const Call&)> on_call);

  /// Of the shape's point with this index. `first`: it is known to precede the others of its reading.
  void add_hits(std::size_t point, std::uint64_t count, bool first);
  /// The hits that were added happened by `at`, which leaves out `switched_out` cycles.
  void take_reading(const Events& at, std::int64_t switched_out = 0);
  /// The run has ended.
  void finish();

  /// After finish(): the numbers of the calls that jumped through a pointer and came to no landing.
  const std::set<std::uint64_t>& unlanded() const { return unlanded_; }
  /// These calls end at that jump, as unfinished. Left open, they would take in all later calls.
  void end_at_their_jumps(std::set<std::uint64_t> calls) { unlanded_ = std::move(calls); }
  /// Every hit of a landing or of another routine is part of a call, so one that another pass reports early has to
  /// wait.
  void trust_landings() { trusts_landings_ = true; }

 private:
  using Point = FunctionShape::Point;
  using Role = Point::Role;

  struct Frame {
    unsigned routine = 0;
    /// It has jumped through a pointer.
    bool escaped = false;
    /// None in a routine that somebody else called.
    std::optional<Call> call{};
    Events start{};
  };

  /// Of the points that could come next, the lowest is taken. None if this one cannot.
  std::optional<int> rank(std::size_t index) const;
  std::optional<int> rank_entry(std::size_t index) const;
  std::uint64_t waiting(Role role, unsigned routine) const;
  void follow_hits();
  void pass(std::size_t index);
  void enter(unsigned routine);
  void begin_call();
  void leave(Call::Status status);

  const FunctionShape& shape_;
  bool merged_;
  bool trusts_landings_ = false;
  std::function<void(const Call&)> on_call_;
  std::vector<std::uint64_t> hits_;
  std::vector<bool> first_;
  std::vector<Frame> stack_;
  /// A tail call or a self call, whose entry comes next.
  std::optional<Point> jump_;
  std::set<std::uint64_t> unlanded_;
  Events now_;
  std::int64_t switched_out_ = 0;
  std::uint64_t calls_ = 0;
  std::uint64_t depth_ = 0;
};

}  // namespace vp
