#include "platform/instruments/profile/merge_passes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/csv.h"
#include "common/output_file.h"
#include "models/bus/check.h"
#include "platform/instruments/profile/call_tracker.h"

namespace vp {
namespace {

/// The hits of one point, less those that the simulator has found idle. On the board there is none to ask.
class PointHits {
 public:
  PointHits(std::size_t point, std::size_t milestone, const std::filesystem::path& idle_hits)
      : point_(point), milestone_(milestone), idle_hits_(idle_hits, std::ios::binary) {}

  /// Returns whether the reading has any.
  bool take(const ProfileReading& reading) {
    count_ = reading.hits.at(milestone_);
    first_ = (reading.first >> milestone_ & 1) != 0;
    for (total_ += count_; next_idle_ && *next_idle_ <= total_; next_idle_ = next_record<std::uint64_t>(idle_hits_))
      --count_;
    return count_ != 0;
  }

  void add_to(CallTracker& tracker) const { tracker.add_hits(point_, count_, first_); }

 private:
  std::size_t point_;
  std::size_t milestone_;
  std::ifstream idle_hits_;
  std::optional<std::uint64_t> next_idle_ = next_record<std::uint64_t>(idle_hits_);
  std::uint64_t total_ = 0;
  std::uint64_t count_ = 0;
  bool first_ = false;
};

/// The readings of one pass that concern one function. Beside other firmware the passes differ in timing, so a reading
/// is placed by the number of entries before it, and by how long ago the last one was.
class PassReader {
 public:
  using Place = std::pair<std::uint64_t, std::int64_t>;

  /// `taken` has a flag for each point that another pass supplies.
  PassReader(const ProfilePlan& plan, std::size_t function, unsigned pass, const std::filesystem::path& spool,
             std::vector<bool>& taken)
      : file_(readings_file(spool, pass), std::ios::binary) {
    check(file_.is_open(), "a pass of the profiler was not simulated");
    const FunctionShape& shape = plan.functions[function].shape;
    const std::vector<Address>& milestones = plan.passes[pass];
    entry_ = std::ranges::find(milestones, shape.entry()) - milestones.begin();
    for (std::size_t point = 0; point < shape.points.size(); ++point) {
      const auto found = std::ranges::find(milestones, shape.points[point].pc);
      if (found == milestones.end() || taken[point]) continue;
      taken[point] = true;
      points_.emplace_back(point, found - milestones.begin(), idle_hits_file(spool, pass, function, point));
    }
    advance();
  }

  bool done() const { return !reading_; }
  Place place() const { return place_; }
  const Events& last_entry() const { return last_entry_; }
  std::int64_t switched_out() const { return reading_->switched_out; }
  Events since_entry() const { return reading_->at - last_entry_; }

  void add_hits(CallTracker& tracker) const {
    for (const PointHits& point : points_) point.add_to(tracker);
  }

  void advance() {
    for (bool is_hit = false; !is_hit;) {
      reading_ = next_record<ProfileReading>(file_);
      if (!reading_) return;
      const std::uint32_t entries = reading_->hits.at(entry_);
      if (entries != 0) last_entry_ = reading_->at;
      place_ = {entries_ + (entries != 0 ? 1 : 0), since_entry().cycles};
      entries_ += entries;
      is_hit = reading_->closing || entries != 0;  // The other passes count from an idle entry too.
      for (PointHits& point : points_) is_hit |= point.take(*reading_);
    }
  }

 private:
  std::ifstream file_;
  std::size_t entry_ = 0;
  std::vector<PointHits> points_;
  std::optional<ProfileReading> reading_;
  std::uint64_t entries_ = 0;
  Events last_entry_;
  Place place_;
};

void replay_readings(const ProfilePlan& plan, std::size_t index, const std::filesystem::path& spool,
                     CallTracker& tracker) {
  const ProfilePlan::Function& function = plan.functions[index];
  std::vector<bool> taken(function.shape.points.size());
  std::vector<PassReader> passes;
  passes.reserve(function.passes.size());
  for (const unsigned pass : function.passes) passes.emplace_back(plan, index, pass, spool, taken);

  Events last_entry;  // In the first pass, whose time the others are put into.
  for (;;) {
    std::optional<PassReader::Place> next;
    for (const PassReader& pass : passes) {
      if (!pass.done()) next = std::min(next.value_or(pass.place()), pass.place());
    }
    if (!next) return tracker.finish();

    Events since_entry;
    std::int64_t switched_out = 0;
    for (PassReader& pass : passes) {
      if (pass.done() || pass.place() != *next) continue;
      if (&pass == &passes.front()) last_entry = pass.last_entry();
      since_entry = pass.since_entry();
      switched_out = pass.switched_out();
      pass.add_hits(tracker);
      pass.advance();
    }
    tracker.take_reading(last_entry + since_entry, switched_out);
  }
}

/// Not on the board, nor if a program has taken another way than in the scout's pass.
bool watches_every_landing(const ProfilePlan& plan, std::size_t index, const std::filesystem::path& spool) {
  const ProfilePlan::Function& function = plan.functions[index];
  const auto is_watched = [&function](Address pc) {
    return std::ranges::count(function.shape.points, pc, &FunctionShape::Point::pc) != 0;
  };
  return std::ranges::all_of(function.passes, [&](unsigned pass) {
    return std::filesystem::exists(landings_file(spool, pass, index)) &&
           std::ranges::all_of(read_landings(spool, pass, index), is_watched);
  });
}

void follow_function(const ProfilePlan& plan, std::size_t index, const std::filesystem::path& spool,
                     const std::function<void(const Call&)>& on_call) {
  const ProfilePlan::Function& function = plan.functions[index];
  const bool merged = function.passes.size() > 1;
  CallTracker tracker(function.shape, merged, on_call);
  if (watches_every_landing(plan, index, spool)) {
    tracker.trust_landings();
  } else if (function.shape.has(FunctionShape::Point::Role::kEscape)) {
    // Only the end of the run tells which calls never land.
    CallTracker rehearsal(function.shape, merged, [](const Call& /*call*/) {});
    replay_readings(plan, index, spool, rehearsal);
    tracker.end_at_their_jumps(rehearsal.unlanded());
  }
  replay_readings(plan, index, spool, tracker);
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

/// The names of the columns for a call's events, each behind a comma.
std::string event_columns(std::string_view prefix) {
  std::string columns;
  for (const EventField& field : kEventFields) columns += fmt::format(",{}{}", prefix, field.name);
  return columns;
}

/// Their cells, which are empty for null, and for what `of` does not give.
std::string event_cells(const Events* events, const FunctionResult* of = nullptr) {
  std::string cells;
  for (const EventField& field : kEventFields)
    cells +=
        events != nullptr && (of == nullptr || of->gives(field.name)) ? fmt::format(",{}", events->*field.member) : ",";
  return cells;
}

std::string call_row(const std::string& function, const Call& call, const std::optional<Call>& truth,
                     const PartialCauses& partial) {
  constexpr std::array kStatusNames = {"measured", "short", "unfinished"};
  return fmt::format("{},{},{},{},{}{}{},{}\n", csv_text(function), call.number, call.depth,
                     kStatusNames.at(static_cast<std::size_t>(call.status)), call.start_cycle,
                     event_cells(&call.events), event_cells(truth ? &truth->events : nullptr), fmt::join(partial, " "));
}

}  // namespace

void add_call(FunctionTotals& totals, const Call& call) {
  ++totals.calls;
  if (call.depth == 0) totals.events = totals.events + call.events;
}

FunctionResults merge_passes(const ProfilePlan& plan, const std::filesystem::path& spool,
                             const std::filesystem::path& calls_csv, std::int64_t shortest_call,
                             const std::vector<PartialCauses>& known) {
  OutputFile csv(calls_csv);
  csv.write(
      fmt::format("function,call,depth,status,start_cycle{}{},partial\n", event_columns(""), event_columns("true_")));

  FunctionResults results;
  for (std::size_t index = 0; index < plan.functions.size(); ++index) {
    const std::string& name = plan.functions[index].shape.name;
    FunctionResult& result = results[name];
    note_unseen_copies(plan, plan.functions[index].shape, result);
    if (!known.empty()) result.partial.insert(known[index].begin(), known[index].end());
    const PartialCauses of_every_call = result.partial;
    TrueCalls true_calls(true_calls_file(spool, index));
    Events worst;
    follow_function(plan, index, spool, [&](Call call) {
      if (call.status == Call::Status::kMeasured && call.events.cycles < shortest_call)
        call.status = Call::Status::kShort;
      add_call(result.measured, call);
      result.short_calls += call.status == Call::Status::kShort ? 1 : 0;
      result.unfinished_calls += call.status == Call::Status::kUnfinished ? 1 : 0;
      const std::optional<Call> truth = true_calls.take(call.number);
      if (truth)
        worst = greater_of_each(worst, greater_of_each(call.events - truth->events, truth->events - call.events));
      PartialCauses partial = doubts_about(call, truth, shortest_call);
      partial.insert(of_every_call.begin(), of_every_call.end());
      result.partial.insert(partial.begin(), partial.end());
      csv.write(call_row(name, call, truth, partial));
    });
    result.truth = true_calls.totals();
    result.worst_call_error = worst;
  }
  csv.close();
  return results;
}

void write_functions(const ProfilePlan& plan, const FunctionResults& results, const std::filesystem::path& path,
                     bool with_truth) {
  OutputFile csv(path);
  csv.write(fmt::format("function,calls{},short_calls,unfinished_calls,true_calls{},partial\n", event_columns(""),
                        event_columns("true_")));
  for (const ProfilePlan::Function& function : plan.functions) {
    const FunctionResult& result = results.at(function.shape.name);
    csv.write(fmt::format("{},{}{},{},{},{}{},{}\n", csv_text(function.shape.name), result.measured.calls,
                          event_cells(&result.measured.events, &result), result.short_calls, result.unfinished_calls,
                          with_truth ? fmt::to_string(result.truth.calls) : "",
                          event_cells(with_truth ? &result.truth.events : nullptr), fmt::join(result.partial, " ")));
  }
  csv.close();
}

}  // namespace vp
