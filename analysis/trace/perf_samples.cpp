#include "analysis/trace/perf_samples.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "common/suggest.h"
#include "common/text.h"

namespace vp::cone {

using State = PerfReading::State;

PerfSamples::PerfSamples(const LineReader& lines, const NameMatcher& matcher, const SampleSink& sink,
                         Warnings& warnings)
    : lines_(lines),
      matcher_(matcher),
      warnings_(warnings),
      events_(matcher),
      builder_(lines, matcher, events_.matches(), sink, warnings),
      amounts_(matcher.inputs().size()),
      errors_(amounts_.size()),
      counted_(amounts_.size()),
      gaps_(amounts_.size()),
      total_errors_(matcher.counters().size()) {}

std::size_t PerfSamples::event_index(std::string_view name) {
  const std::size_t index = events_.index(name).value_or(EventNames::kMaxNames);
  if (index < EventNames::kMaxNames) return index;
  lines_.fail(name, fmt::format("the file names more than the limit of {} events", with_commas(EventNames::kMaxNames)),
              "keep the program's output out of it, with perf's option -o FILE");
}

void PerfSamples::add_sample(std::span<PerfReading> readings) {
  if (readings.empty()) return;
  events_.match();
  const std::uint64_t line = readings.front().line;
  std::sort(readings.begin(), readings.end(), [](const PerfReading& a, const PerfReading& b) {
    return std::tie(a.event, a.part, a.line) < std::tie(b.event, b.part, b.line);
  });
  awake_.clear();
  for (const PerfReading& reading : readings) {
    if (reading.state == State::kCounted && reading.whole != 0) awake_.push_back(reading.part);
  }
  std::sort(awake_.begin(), awake_.end());

  for (std::size_t input = 0; input < amounts_.size(); ++input) {
    amounts_[input] = add_up(input, readings);
    if (!amounts_[input]) ++gaps_[input];
  }
  builder_.add(amounts_, line);
  if (has_spreads_) add_errors();
}

// How the events of the same runs vary together is lost, so their errors add up in full. Other runs are independent.
void PerfSamples::add_errors() {
  for (std::size_t counter = 0; counter < total_errors_.size(); ++counter) {
    double error = 0;
    for (const NameMatcher::Input& term : matcher_.terms(counter, events_.matches())) {
      error += std::abs(static_cast<double>(term.weight)) * errors_[term.index];
    }
    total_errors_[counter] = std::hypot(total_errors_[counter], error);
  }
}

std::optional<Amount> PerfSamples::add_up(std::size_t input, std::span<const PerfReading> readings) {
  errors_[input] = 0;
  std::optional<std::uint64_t> sum;
  double fractions = 0;
  std::uint64_t line = 0;
  const auto add = [&](std::uint64_t amount) {
    std::uint64_t total = 0;
    if (__builtin_add_overflow(sum.value_or(0), amount, &total)) {
      lines_.fail_file(fmt::format("line {}: the parts of {} add up to more than 2^64 - 1", line,
                                   in_quotes(matcher_.inputs()[input].name)),
                       "check the values");
    }
    sum = total;
  };
  for (const std::size_t event : events_.matches()[input]) {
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
      if (!slept) {
        counted_[input] = true;
        has_spreads_ = has_spreads_ && reading.spread;
        fewest_runs_ = std::min(fewest_runs_.value_or(reading.runs), reading.runs);
        errors_[input] += reading.spread.value_or(0) * (static_cast<double>(reading.whole) + reading.fraction);
      }
      line = reading.line;
      add(reading.whole);
      fractions += reading.fraction;
    }
  }
  return sum ? std::optional(Amount{*sum, fractions}) : std::nullopt;
}

const PerfReading& PerfSamples::choose_among_repeats(std::span<const PerfReading> repeats) {
  if (repeats.size() == 1) return repeats.front();
  warnings_.add("repeat", repeats[1].line, [&] {
    return fmt::format(
        "{} comes again in one sample, and its first count is used; to keep runs apart, use perf's -o FILE --append",
        in_quotes(events_.all()[repeats.front().event]));
  });
  const auto counted =
      std::find_if(repeats.begin(), repeats.end(), [](const PerfReading& r) { return r.state == State::kCounted; });
  return counted == repeats.end() ? repeats.front() : *counted;
}

TraceInfo PerfSamples::finish() {
  const std::vector<std::string>& names = events_.all();
  const NameMatcher::Matches& matches = events_.matches();
  TraceInfo info;
  info.samples = builder_.finish();
  if (info.samples == 0) lines_.fail_file("the file holds no whole sample", "check that perf ran to its end");
  info.warnings = matcher_.review(names, matches);
  info.events = matcher_.events(names, matches);
  if (has_spreads_ && fewest_runs_) info.noise = {.standard_errors = total_errors_, .repeats = *fewest_runs_};
  info.noise.adjustments = builder_.adjustments();

  std::vector<std::string> uncounted;
  std::set<std::size_t> reported;
  for (std::size_t input = 0; input < matches.size(); ++input) {
    if (matches[input].empty() || gaps_[input] == 0 || !reported.insert(matches[input].front()).second) continue;
    const std::string& name = names[matches[input].front()];
    if (counted_[input]) {
      info.warnings.push_back(fmt::format("{} has no count in {} of {} samples", in_quotes(name),
                                          with_commas(gaps_[input]), with_commas(info.samples)));
    } else {
      uncounted.push_back(name);
    }
  }
  if (!uncounted.empty()) info.warnings.push_back("not supported or not counted by perf: " + name_list(uncounted));
  warnings_.append_to(info.warnings);
  return info;
}

}  // namespace vp::cone
