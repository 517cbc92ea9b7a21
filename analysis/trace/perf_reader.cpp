#include "analysis/trace/perf_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "analysis/trace/perf_samples.h"
#include "common/number.h"
#include "common/text.h"

namespace vp::cone {
namespace {

constexpr const char* kPlainPerfHint = "record it again with LC_ALL=C perf stat -x ';' -o FILE";

const char* form_name(PerfForm form) {
  return form == PerfForm::kText ? "perf text" : form == PerfForm::kCsv ? "perf CSV" : "perf JSON";
}

// The length of the list of events that the readings repeat, by the prefix function; all of them if there is none.
std::size_t repeat_length(const std::vector<PerfReading>& readings) {
  std::vector<std::size_t> border(readings.size());
  for (std::size_t i = 1; i < readings.size(); ++i) {
    std::size_t length = border[i - 1];
    while (length > 0 && !readings[i].same_slot(readings[length])) length = border[length - 1];
    border[i] = length + (readings[i].same_slot(readings[length]) ? 1 : 0);
  }
  const std::size_t period = readings.size() - border.back();
  return 2 * period <= readings.size() ? period : readings.size();
}

// As a share of the mean. perf rounds it to two decimals of a percent, so this is the most that it can have been.
std::optional<double> parse_spread(std::string_view percent) {
  constexpr double kHalfDigit = 0.005;
  if (percent.empty()) return std::nullopt;
  const Number number = parse_number(percent, '.');
  if (number.kind != Number::Kind::kValid) return std::nullopt;
  return (static_cast<double>(number.whole) + number.fraction + kHalfDigit) / 100;
}

// With this term, perf adds up the threads of a core by itself.
bool is_per_core(std::string_view event) {
  const std::vector<std::string_view> parts = split(event, '/');
  return parts.size() > 2 && std::ranges::any_of(split(parts[1], ','), [](std::string_view term) {
           return term == "percore" || term == "percore=1";
         });
}

/// Decides where one sample ends and the next begins.
class PerfReader {
 public:
  PerfReader(LineReader& lines, const PerfDialect& dialect, const NameMatcher& matcher, const SampleSink& sink)
      : lines_(lines),
        dialect_(dialect),
        matcher_(matcher),
        parser_(dialect),
        samples_(lines, matcher, sink, warnings_) {}

  TraceInfo read() {
    while (const std::optional<std::string_view> line = lines_.next()) read_line(parser_.parse(*line));
    if (parser_.in_block() && !readings_.empty()) {
      warnings_.add("footer", lines_.number(), [] { return "the last run has no footer, so the file may be cut off"; });
    }
    end_run();
    TraceInfo info = samples_.finish();
    info.format = form_name(form_);
    if (!has_intervals_) info.noise.kind = Noise::Kind::kSeparateRuns;
    return info;
  }

 private:
  void read_line(const PerfLine& line) {
    switch (line.kind) {
      case PerfLine::Kind::kRow:
        return add_row(line.row);
      case PerfLine::Kind::kDamagedRow:
        if (line.row.form == PerfForm::kCsv && !matcher_.is_wanted(line.row.event)) return;
        lines_.fail({}, "this row of perf's output is cut off or damaged",
                    "delete its interval or run, or " + std::string(kPlainPerfHint));
      case PerfLine::Kind::kSpread:
        if (!readings_.empty() && time_.empty()) readings_.back().spread = parse_spread(line.row.spread);
        return;
      case PerfLine::Kind::kBlockStart:
        // Straight after intervals, a block holds their totals.
        if (time_.empty()) end_run();
        run_is_marked_ = true;
        return;
      case PerfLine::Kind::kRunStart:
      case PerfLine::Kind::kBlockEnd:
        end_run();
        run_is_marked_ = line.kind == PerfLine::Kind::kRunStart;
        return;
      case PerfLine::Kind::kOther:
        return;
    }
  }

  void add_row(const PerfRow& row) {
    if (row.time.empty() && !time_.empty()) {
      if (std::exchange(in_summary_, true)) return;
      return warnings_.add("summary", lines_.number(), [] { return "skipped the totals that follow the intervals"; });
    }
    // A program's own line can look like a row of -I, and must not end the sample.
    if (!row.time.empty() && parse_number(row.value).kind == Number::Kind::kNotANumber &&
        !row.value.starts_with("<not ") && !matcher_.is_wanted(row.event)) {
      return;
    }
    if (row.time != time_ || in_summary_) {
      const std::size_t rows = readings_.size();
      const bool continues = !time_.empty() && !in_summary_ && seconds(row.time) > seconds(time_);
      if (continues) {
        samples_.add_sample(readings_);
        readings_.clear();
      } else {
        end_run();
      }
      rows_before_ = continues && !row.part_is_thread ? rows : 0;
      time_ = row.time;
    }
    form_ = row.form;
    has_intervals_ |= !row.time.empty();
    readings_.push_back(to_reading(row));
    if (readings_.size() == kMostReadings) pass_on_runs_so_far();
  }

  static double seconds(std::string_view time) {
    const Number number = parse_number(time, '.');
    return static_cast<double>(number.whole) + number.fraction;
  }

  void end_run() {
    if (time_.empty() && !run_is_marked_) rows_before_ = pass_on_repeated_runs();
    if (!readings_.empty() && readings_.size() < rows_before_) {
      warnings_.add("short", readings_.front().line,
                    [] { return "skipped a last sample that lacks some of its rows"; });
    } else {
      samples_.add_sample(readings_);
    }
    readings_.clear();
    time_.clear();
    rows_before_ = 0;
    run_length_ = 0;
    in_summary_ = false;
  }

  // CSV and JSON that the shell appended have nothing between runs: only the list of events starts again. Leaves what
  // is less than a run, and returns the length of one.
  std::size_t pass_on_repeated_runs() {
    if (readings_.empty()) return 0;
    const std::size_t found = repeat_length(readings_);
    if (found < readings_.size() || run_length_ == 0) run_length_ = found;
    std::size_t start = 0;
    for (; start + run_length_ <= readings_.size(); start += run_length_) {
      samples_.add_sample(std::span(readings_).subspan(start, run_length_));
    }
    readings_.erase(readings_.begin(), readings_.begin() + static_cast<std::ptrdiff_t>(start));
    return run_length_;
  }

  void pass_on_runs_so_far() {
    if (!time_.empty() || run_is_marked_ || repeat_length(readings_) == readings_.size()) {
      lines_.fail({}, fmt::format("one sample has more than the limit of {} rows", with_commas(kMostReadings)),
                  "keep runs apart with perf's -o FILE --append, or let it add up the CPUs or threads");
    }
    pass_on_repeated_runs();
  }

  PerfReading to_reading(const PerfRow& row) {
    const std::hash<std::string_view> hash;
    PerfReading reading{.line = lines_.number(),
                        .event = samples_.event_index(row.event),
                        .part = hash(row.part) * 31 + hash(row.cgroup),
                        .spread = row.time.empty() ? parse_spread(row.spread) : std::nullopt,
                        .runs = row.runs};
    if (row.value == kNotSupported) {
      reading.state = PerfReading::State::kUnsupported;
    } else if (row.value == kNotCounted) {
      const bool may_sleep = row.ran_throughout && (!row.time.empty() || !row.part.empty() || !row.cgroup.empty());
      reading.state = may_sleep ? PerfReading::State::kAsleep : PerfReading::State::kNotCounted;
    } else {
      const Number number = parse_number(row.value);
      if (samples_.is_wanted(reading.event)) check_value(row, number);
      reading.whole = number.whole;
      reading.fraction = number.fraction;
    }
    return reading;
  }

  void check_value(const PerfRow& row, const Number& number) {
    const auto subject = [&] { return fmt::format("{} for {}", in_quotes(row.value), in_quotes(row.event)); };
    if (number.kind != Number::Kind::kValid) {
      const char* fault = number.kind == Number::Kind::kNegative   ? "is negative"
                          : number.kind == Number::Kind::kTooLarge ? "is above the limit of 2^64 - 1"
                                                                   : "is not a count";
      lines_.fail(row.value, subject() + " " + fault, "delete its interval or run, or " + std::string(kPlainPerfHint));
    }
    // perf never prints three decimals, and groups digits only in plain text.
    if (number.doubtful_mark != 0 && (row.form != PerfForm::kText || number.doubtful_mark == dialect_.decimal_mark)) {
      lines_.fail(
          row.value,
          fmt::format("{} is ambiguous: the '{}' may mark thousands or decimals", subject(), number.doubtful_mark),
          kPlainPerfHint);
    }
    const std::uint64_t line = lines_.number();
    if (number.doubtful_mark == '.' && dialect_.decimal_mark == 0) {
      warnings_.add("point", line,
                    [&] { return fmt::format("read {} as {}, with the '.' for thousands", subject(), number.whole); });
    }
    if (number.fraction > 0) {
      warnings_.add("fraction", line, [&] {
        return fmt::format("rounded {} to a whole number{}{}", subject(), row.unit.empty() ? "" : " of ", row.unit);
      });
    }
    if (row.part_is_cpu && is_per_core(row.event)) {
      lines_.fail(row.event,
                  "each CPU shows the count of its whole core for a percore event, and the file does not say which "
                  "CPUs share a core",
                  "record it again without --percore-show-thread");
    }
    if (first_cgroup_.empty()) first_cgroup_ = row.cgroup;
    if (!row.cgroup.empty() && row.cgroup != first_cgroup_) {
      warnings_.add("cgroup", line,
                    [] { return "added up several cgroups; one that lies within another counts twice"; });
    }
  }

  static constexpr std::size_t kMostReadings = 500'000;

  LineReader& lines_;
  const PerfDialect& dialect_;
  const NameMatcher& matcher_;
  PerfLineParser parser_;
  Warnings warnings_;
  PerfSamples samples_;
  PerfForm form_ = PerfForm::kText;
  std::vector<PerfReading> readings_;
  /// The time stamp of the readings; empty outside a run of intervals.
  std::string time_;
  /// How many rows the sample before had, if this one should have as many.
  std::size_t rows_before_ = 0;
  std::size_t run_length_ = 0;
  /// A header or "# started on" opened this run, so it is a single one.
  bool run_is_marked_ = false;
  bool in_summary_ = false;
  bool has_intervals_ = false;
  std::string first_cgroup_;
};

}  // namespace

TraceInfo read_perf(LineReader& lines, const PerfDialect& dialect, const NameMatcher& matcher, const SampleSink& sink) {
  return PerfReader(lines, dialect, matcher, sink).read();
}

}  // namespace vp::cone
