#include "platform/profile/merge_passes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/csv.h"
#include "models/bus/check.h"
#include "platform/profile/call_tracker.h"

namespace vp {
namespace {

/// The readings of one pass that concern one function. Beside other firmware the passes differ in timing, so a reading
/// is placed by the number of entries before it, and by how long ago the last one was.
class PassReader {
 public:
  using Place = std::pair<std::uint64_t, std::int64_t>;

  /// `taken` has a flag for each point that another pass supplies.
  PassReader(const std::filesystem::path& file, const std::vector<Address>& milestones, const FunctionShape& shape,
             std::vector<bool>& taken)
      : file_(file, std::ios::binary), entry_(std::ranges::find(milestones, shape.entry()) - milestones.begin()) {
    check(file_.is_open(), "a pass of the profiler was not simulated");
    for (std::size_t point = 0; point < shape.points.size(); ++point) {
      const auto found = std::ranges::find(milestones, shape.points[point].pc);
      if (found == milestones.end() || taken[point]) continue;
      taken[point] = true;
      points_.emplace_back(point, found - milestones.begin());
    }
    advance();
  }

  bool done() const { return !reading_; }
  Place place() const { return place_; }
  const Events& last_entry() const { return last_entry_; }
  Events since_entry() const { return reading_->at - last_entry_; }

  void add_hits(CallTracker& tracker) const {
    for (const auto& [point, milestone] : points_)
      tracker.add_hits(point, reading_->hits.at(milestone), (reading_->first >> milestone & 1) != 0);
  }

  void advance() {
    const auto is_hit = [this](const auto& point) { return reading_->hits.at(point.second) != 0; };
    do {
      reading_ = next_record<ProfileReading>(file_);
      if (!reading_) return;
      const std::uint32_t entries = reading_->hits.at(entry_);
      if (entries != 0) last_entry_ = reading_->at;
      place_ = {entries_ + (entries != 0 ? 1 : 0), since_entry().cycles};
      entries_ += entries;
    } while (!reading_->closing && std::ranges::none_of(points_, is_hit));
  }

 private:
  std::ifstream file_;
  std::size_t entry_;
  /// Each with its milestone.
  std::vector<std::pair<std::size_t, std::size_t>> points_;
  std::optional<ProfileReading> reading_;
  std::uint64_t entries_ = 0;
  Events last_entry_;
  Place place_;
};

void replay_readings(const ProfilePlan& plan, const ProfilePlan::Function& function, const std::filesystem::path& spool,
                     CallTracker& tracker) {
  std::vector<bool> taken(function.shape.points.size());
  std::vector<PassReader> passes;
  passes.reserve(function.passes.size());
  for (const unsigned pass : function.passes)
    passes.emplace_back(readings_file(spool, pass), plan.passes[pass], function.shape, taken);

  Events last_entry;  // In the first pass, whose time the others are put into.
  for (;;) {
    std::optional<PassReader::Place> next;
    for (const PassReader& pass : passes) {
      if (!pass.done()) next = std::min(next.value_or(pass.place()), pass.place());
    }
    if (!next) return tracker.finish();

    Events since_entry;
    for (PassReader& pass : passes) {
      if (pass.done() || pass.place() != *next) continue;
      if (&pass == &passes.front()) last_entry = pass.last_entry();
      since_entry = pass.since_entry();
      pass.add_hits(tracker);
      pass.advance();
    }
    tracker.take_reading(last_entry + since_entry);
  }
}

void follow_function(const ProfilePlan& plan, const ProfilePlan::Function& function, const std::filesystem::path& spool,
                     const std::function<void(const Call&)>& on_call) {
  const bool merged = function.passes.size() > 1;
  CallTracker tracker(function.shape, merged, on_call);
  if (function.shape.has(FunctionShape::Point::Role::kLanding)) {
    // Only the end of the run tells which calls never land.
    CallTracker scout(function.shape, merged, [](const Call& /*call*/) {});
    replay_readings(plan, function, spool, scout);
    tracker.end_at_their_jumps(scout.unlanded());
  }
  replay_readings(plan, function, spool, tracker);
}

/// The simulator's calls of one function. They come in nearly the order in which they are asked for.
class TrueCalls {
 public:
  explicit TrueCalls(const std::filesystem::path& file) : file_(file, std::ios::binary) {}

  std::optional<Call> take(std::uint64_t number) {
    while (!early_.contains(number)) {
      const std::optional<Call> call = read();
      if (!call) return std::nullopt;
      early_[call->number] = *call;
    }
    return early_.extract(number).mapped();
  }

  FunctionTotals totals() {
    while (read()) {
    }
    return totals_;
  }

 private:
  std::optional<Call> read() {
    const std::optional<Call> call = next_record<Call>(file_);
    if (call) add_call(totals_, *call);
    return call;
  }

  std::ifstream file_;
  std::map<std::uint64_t, Call> early_;
  FunctionTotals totals_;
};

std::string call_row(const std::string& function, const Call& call, const std::optional<Call>& truth) {
  constexpr std::array kStatusNames = {"measured", "short", "unfinished"};
  std::string row = fmt::format("{},{},{},{},{}", csv_text(function), call.number, call.depth,
                                kStatusNames.at(static_cast<std::size_t>(call.status)), call.start_cycle);
  for (const EventField& field : kEventFields) row += fmt::format(",{}", call.events.*field.member);
  for (const EventField& field : kEventFields) row += truth ? fmt::format(",{}", truth->events.*field.member) : ",";
  return row + '\n';
}

}  // namespace

void add_call(FunctionTotals& totals, const Call& call) {
  ++totals.calls;
  if (call.depth == 0) totals.events = totals.events + call.events;
}

FunctionResults merge_passes(const ProfilePlan& plan, const std::filesystem::path& spool,
                             const std::filesystem::path& calls_csv, std::int64_t shortest_call) {
  OutputFile csv(calls_csv);
  csv.write("function,call,depth,status,start_cycle");
  for (const char* prefix : {"", "true_"}) {
    for (const EventField& field : kEventFields) csv.write(fmt::format(",{}{}", prefix, field.name));
  }
  csv.write("\n");

  FunctionResults results;
  for (std::size_t index = 0; index < plan.functions.size(); ++index) {
    const std::string& name = plan.functions[index].shape.name;
    FunctionResult& result = results[name];
    TrueCalls true_calls(true_calls_file(spool, index));
    Events worst;
    follow_function(plan, plan.functions[index], spool, [&](Call call) {
      if (call.status == Call::Status::kMeasured && call.events.cycles < shortest_call)
        call.status = Call::Status::kShort;
      add_call(result.measured, call);
      result.short_calls += call.status == Call::Status::kShort ? 1 : 0;
      result.unfinished_calls += call.status == Call::Status::kUnfinished ? 1 : 0;
      const std::optional<Call> truth = true_calls.take(call.number);
      if (truth)
        worst = greater_of_each(worst, greater_of_each(call.events - truth->events, truth->events - call.events));
      csv.write(call_row(name, call, truth));
    });
    result.truth = true_calls.totals();
    result.worst_call_error = worst;
  }
  csv.close();
  return results;
}

}  // namespace vp
