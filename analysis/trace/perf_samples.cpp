#include "analysis/trace/perf_samples.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "common/suggest.h"
#include "common/text.h"

namespace vp::cone {

using State = PerfReading::State;

PerfSamples::PerfSamples(const LineReader& lines, const NameMatcher& matcher, const SampleSink& sink,
                         Warnings& warnings)
    : lines_(lines),
      matcher_(matcher),
      sink_(sink),
      warnings_(warnings),
      matches_(matcher.counters().size()),
      sample_(matches_.size()),
      counted_(matches_.size()),
      gaps_(matches_.size()) {}

std::size_t PerfSamples::event_index(std::string_view name) {
  constexpr std::size_t kMaxEvents = 65'536;
  if (const auto known = indices_.find(name); known != indices_.end()) return known->second;
  if (events_.size() == kMaxEvents) {
    lines_.fail(name, fmt::format("the file names more than the limit of {} events", with_commas(kMaxEvents)),
                "keep the program's output out of it, with perf's option -o FILE");
  }
  indices_.emplace(name, events_.size());
  events_.emplace_back(name);
  wanted_.push_back(matcher_.is_wanted(name));
  has_new_events_ |= wanted_.back();
  return events_.size() - 1;
}

void PerfSamples::match_new_events() {
  has_new_events_ = false;
  NameMatcher::Matches matches = matcher_.match(events_);
  for (std::size_t counter = 0; counter < matches.size(); ++counter) {
    if (matches_[counter].empty() || matches_[counter].front() == matches[counter].front()) continue;
    matcher_.fail_ambiguous(counter, events_[matches_[counter].front()], events_[matches[counter].front()]);
  }
  matches_ = std::move(matches);
}

void PerfSamples::add_sample(std::span<PerfReading> readings) {
  if (readings.empty()) return;
  if (has_new_events_) match_new_events();
  std::sort(readings.begin(), readings.end(), [](const PerfReading& a, const PerfReading& b) {
    return std::tie(a.event, a.part, a.line) < std::tie(b.event, b.part, b.line);
  });
  awake_.clear();
  for (const PerfReading& reading : readings) {
    if (reading.state == State::kCounted && reading.whole != 0) awake_.push_back(reading.part);
  }
  std::sort(awake_.begin(), awake_.end());

  for (std::size_t counter = 0; counter < sample_.size(); ++counter) {
    sample_[counter] = add_up(counter, readings);
    if (!sample_[counter]) ++gaps_[counter];
  }
  ++samples_;
  sink_(sample_);
}

std::optional<std::uint64_t> PerfSamples::add_up(std::size_t counter, std::span<const PerfReading> readings) {
  std::optional<std::uint64_t> sum;
  double fractions = 0;
  std::uint64_t line = 0;
  const auto add = [&](std::uint64_t amount) {
    std::uint64_t total = 0;
    if (__builtin_add_overflow(sum.value_or(0), amount, &total)) {
      lines_.fail_file(
          fmt::format("line {}: the parts of '{}' add up to more than 2^64 - 1", line, matcher_.counters()[counter]),
          "check the values");
    }
    sum = total;
  };
  for (const std::size_t event : matches_[counter]) {
    auto first =
        std::partition_point(readings.begin(), readings.end(), [=](const PerfReading& r) { return r.event < event; });
    while (first != readings.end() && first->event == event) {
      const auto end = std::find_if(first, readings.end(), [&](const PerfReading& r) { return !r.same_slot(*first); });
      const PerfReading& reading = choose_among_repeats({first, end});
      first = end;
      // A sum that lacks a part is no measurement. A task that counted no event at all slept, and has none to add.
      const bool slept =
          reading.state == State::kAsleep && !std::binary_search(awake_.begin(), awake_.end(), reading.part);
      if (reading.state != State::kCounted && !slept) return std::nullopt;
      if (!slept) counted_[counter] = true;
      line = reading.line;
      add(reading.whole);
      fractions += reading.fraction;
    }
  }
  if (fractions > 0) add(static_cast<std::uint64_t>(std::llround(fractions)));
  return sum;
}

const PerfReading& PerfSamples::choose_among_repeats(std::span<const PerfReading> repeats) {
  if (repeats.size() == 1) return repeats.front();
  warnings_.add("repeat", repeats[1].line, [&] {
    return fmt::format(
        "{} comes again in one sample, and its first count is used; to keep runs apart, use perf's -o FILE --append",
        in_quotes(events_[repeats.front().event]));
  });
  const auto counted =
      std::find_if(repeats.begin(), repeats.end(), [](const PerfReading& r) { return r.state == State::kCounted; });
  return counted == repeats.end() ? repeats.front() : *counted;
}

TraceInfo PerfSamples::finish() {
  if (samples_ == 0) lines_.fail_file("the file holds no whole sample", "check that perf ran to its end");
  TraceInfo info{.format = {}, .samples = samples_, .events = {}, .warnings = matcher_.review(events_, matches_)};
  std::vector<std::string> uncounted;
  for (std::size_t counter = 0; counter < matches_.size(); ++counter) {
    info.events.push_back(matches_[counter].empty() ? "" : events_[matches_[counter].front()]);
    if (matches_[counter].empty() || gaps_[counter] == 0) continue;
    if (counted_[counter]) {
      info.warnings.push_back(fmt::format("{} has no count in {} of {} samples", in_quotes(info.events.back()),
                                          with_commas(gaps_[counter]), with_commas(samples_)));
    } else {
      uncounted.push_back(info.events.back());
    }
  }
  if (!uncounted.empty()) info.warnings.push_back("not supported or not counted by perf: " + name_list(uncounted));
  warnings_.append_to(info.warnings);
  return info;
}

}  // namespace vp::cone
