#include "platform/instruments/profile/call_tracker.h"

#include <utility>

namespace vp {
namespace {

enum Likelihood { kCertain, kLikely, kPlausible, kUnlikely, kLastResort };

}  // namespace

CallTracker::CallTracker(const FunctionShape& shape, bool merged, std::function<void(const Call&)> on_call)
    : shape_(shape),
      merged_(merged),
      on_call_(std::move(on_call)),
      hits_(shape.points.size()),
      first_(shape.points.size()) {}

void CallTracker::add_hits(std::size_t point, std::uint64_t count, bool first) {
  hits_.at(point) += count;
  if (first && count != 0) first_[point] = true;
}

void CallTracker::take_reading(const Events& at, std::int64_t switched_out) {
  switched_out_ = switched_out;
  now_ = greater_of_each(now_, at);
  follow_hits();
  for (std::size_t index = 0; index < hits_.size(); ++index) {
    // Others pass these points too.
    const Point& point = shape_.points[index];
    const bool shared =
        shape_.routines[point.routine].shares_code || (point.routine != 0 && !merged_ && stack_.empty());
    if (point.role == Role::kLanding ? !trusts_landings_ : point.role != Role::kEntry && shared) hits_[index] = 0;
    first_[index] = false;
  }
}

void CallTracker::finish() {
  merged_ = false;  // No exit is still to come.
  follow_hits();
  while (!stack_.empty()) {
    const Frame& top = stack_.back();
    if (top.escaped && top.call) unlanded_.insert(top.call->number);
    leave(Call::Status::kUnfinished);
  }
}

void CallTracker::follow_hits() {
  for (;;) {
    std::optional<std::pair<int, std::size_t>> best;
    for (std::size_t index = 0; index < hits_.size(); ++index) {
      std::optional<int> likelihood = hits_[index] != 0 ? rank(index) : std::nullopt;
      if (!likelihood) continue;
      if (!first_[index] || *likelihood >= kUnlikely) *likelihood += kLastResort;
      if (!best || *likelihood < best->first) best = {*likelihood, index};
    }
    if (!best) return;
    pass(best->second);
  }
}

std::uint64_t CallTracker::waiting(Role role, unsigned routine) const {
  std::uint64_t count = 0;
  for (std::size_t index = 0; index < hits_.size(); ++index) {
    const Point& point = shape_.points[index];
    if (point.role == role && (role == Role::kTailCall ? point.target : point.routine) == routine)
      count += hits_[index];
  }
  return count;
}

std::optional<int> CallTracker::rank(std::size_t index) const {
  const Point& point = shape_.points[index];
  if (point.role == Role::kEntry) return rank_entry(index);
  if (jump_) return std::nullopt;
  if (stack_.empty()) {
    // Its entry was taken for one more turn of the call before.
    const FunctionShape::Routine& routine = shape_.routines[point.routine];
    const bool entered = point.role != Role::kLanding && routine.loops_to_entry && !routine.shares_code;
    return entered && !merged_ ? std::optional<int>(kLastResort) : std::nullopt;
  }
  const Frame& top = stack_.back();
  if (point.role == Role::kLanding) return top.escaped ? std::optional<int>(kPlausible) : std::nullopt;
  if (top.escaped || top.routine != point.routine) return std::nullopt;
  return point.role == Role::kSelfCall ? kCertain : kPlausible;
}

std::optional<int> CallTracker::rank_entry(std::size_t index) const {
  using Reach = FunctionShape::Reach;
  const unsigned routine = shape_.points[index].routine;
  if (jump_) {
    const unsigned target = jump_->role == Role::kTailCall ? jump_->target : jump_->routine;
    return target == routine ? std::optional<int>(kCertain) : std::nullopt;
  }
  if (routine != 0 && trusts_landings_) return std::nullopt;  // Another pass has yet to report its jump.
  const bool needed_by_a_jump = hits_[index] <= waiting(Role::kTailCall, routine);
  if (stack_.empty()) return needed_by_a_jump ? kPlausible : kLikely;
  const Frame& top = stack_.back();
  if (top.escaped) return kUnlikely;
  if (top.routine == routine && shape_.routines[routine].loops_to_entry) {
    // Each further return needs an entry of its own.
    return hits_[index] >= waiting(Role::kReturn, routine) && !needed_by_a_jump ? kLikely : kUnlikely;
  }
  const Reach reach = shape_.routines[top.routine].reaches[routine];
  if (reach == Reach::kNever) return merged_ || routine != 0 ? std::nullopt : std::optional<int>(kLastResort);
  return reach == Reach::kDirectly && !needed_by_a_jump ? kLikely : kUnlikely;
}

void CallTracker::pass(std::size_t index) {
  const Point& point = shape_.points[index];
  --hits_[index];
  if (point.role != Role::kEntry || !shape_.routines[point.routine].loops_to_entry) first_[index] = false;
  if (point.role == Role::kEntry) return enter(point.routine);
  if (stack_.empty()) enter(point.routine);

  if (point.role == Role::kTailCall || point.role == Role::kSelfCall) {
    jump_ = point;
  } else if (Frame& top = stack_.back(); point.role == Role::kEscape && top.call) {
    top.escaped = true;
    if (unlanded_.contains(top.call->number)) leave(Call::Status::kUnfinished);
  } else {
    leave(Call::Status::kMeasured);
  }
}

void CallTracker::enter(unsigned routine) {
  const std::optional<Point> jump = std::exchange(jump_, std::nullopt);
  if (jump && jump->role == Role::kTailCall) {
    stack_.back().routine = routine;
  } else {
    if (!jump && !stack_.empty() && !stack_.back().escaped) {
      const unsigned caller = stack_.back().routine;
      if (caller == routine && shape_.routines[routine].loops_to_entry) return;
      // It cannot be inside that call, which must have left by longjmp or the like.
      if (shape_.routines[caller].reaches[routine] == FunctionShape::Reach::kNever) leave(Call::Status::kUnfinished);
    }
    stack_.push_back({routine});
  }
  if (routine == 0 && !stack_.back().call) begin_call();
}

void CallTracker::begin_call() {
  Frame& frame = stack_.back();
  frame.call = {.number = ++calls_, .depth = depth_++, .start_cycle = now_.cycles + switched_out_, .events = {}};
  frame.start = now_;
}

void CallTracker::leave(Call::Status status) {
  Frame frame = stack_.back();
  stack_.pop_back();
  if (!frame.call) return;
  --depth_;
  frame.call->events = now_ - frame.start;
  const bool unseen = frame.call->events.cycles == 0;
  frame.call->status = status == Call::Status::kMeasured && unseen ? Call::Status::kShort : status;
  on_call_(*frame.call);
}

}  // namespace vp
