#include "analysis/trace/gem5_reader.h"

#include <fmt/core.h>

#include <array>
#include <map>
#include <utility>

#include "analysis/trace/event_names.h"
#include "analysis/trace/sample_builder.h"
#include "common/number.h"
#include "common/scan.h"
#include "common/text.h"

namespace vp::cone {
namespace {

bool is_gem5_rule(std::string_view line, std::string_view title) {
  return line.starts_with('-') && contains(line, title);
}

struct Dump {
  /// Where it begins.
  std::uint64_t line = 0;
  /// The ticks since the simulation began, and since the last reset.
  std::optional<std::uint64_t> final_tick{};
  std::optional<std::uint64_t> ticks{};
  /// The wanted rows, by the index of their names; no value for nan and inf.
  std::map<std::size_t, std::optional<std::uint64_t>> counts{};

  /// gem5 leaves out the rows of some statistics while they are 0.
  std::optional<std::uint64_t> count(std::size_t name) const { return counts.contains(name) ? counts.at(name) : 0; }
};

class Gem5Reader {
 public:
  Gem5Reader(LineReader& lines, const NameMatcher& matcher, const SampleSink& sink)
      : lines_(lines),
        matcher_(matcher),
        names_(matcher),
        builder_(lines, matcher, names_.matches(), sink, warnings_) {}

  TraceInfo read() {
    while (const std::optional<std::string_view> line = lines_.next()) read_line(trim(*line));
    drop_open_dump();
    pass_on_held();
    if (!previous_) {
      lines_.fail_file("the file holds no whole dump of gem5's statistics", "check that gem5 ran to its end");
    }
    TraceInfo info;
    info.format = "gem5";
    info.warnings =
        matcher_.review(names_.all(), names_.matches(),
                        {"gem5 leaves out some statistics that stay 0, which cannot be told from a wrong name"}, true);
    info.events = matcher_.events(names_.all(), names_.matches());
    info.samples = builder_.finish();
    info.noise.kind = Noise::Kind::kNone;
    info.noise.adjustments = builder_.adjustments();
    warnings_.append_to(info.warnings);
    return info;
  }

 private:
  /// Dumps wait, so that a row which a later one brings is known to have been 0 in them, rather than unmeasured.
  static constexpr std::size_t kDumpsHeld = 4096;

  void read_line(std::string_view line) {
    if (begins_gem5_dump(line)) {
      drop_open_dump();
      open_ = Dump{.line = lines_.number()};
    } else if (is_gem5_rule(line, "End Simulation Statistics")) {
      if (open_) {
        held_.push_back(*std::move(open_));
      } else {
        warnings_.add("begin", lines_.number(), [] { return "skipped a dump that has no beginning"; });
      }
      open_.reset();
      if (held_.size() == kDumpsHeld) pass_on_held();
    } else if (open_ && !line.empty()) {
      read_row(line);
    }
  }

  // Its missing rows would pass for zeros.
  void drop_open_dump() {
    if (open_) warnings_.add("end", open_->line, [] { return "skipped a dump that is cut off before its end"; });
  }

  void read_row(std::string_view row) {
    const std::string_view name = take_word(row);
    const std::string_view value = take_word(row);
    if (name == "finalTick" || name == "final_tick") open_->final_tick = read_count(name, value);
    if (name == "simTicks" || name == "sim_ticks") open_->ticks = read_count(name, value);
    const std::optional<std::size_t> index = names_.index(name);
    if (!index || !names_.is_wanted(*index)) return;
    const std::optional<std::uint64_t> count = read_count(name, value);
    if (open_->counts.try_emplace(*index, count).first->second == count) return;
    lines_.fail(name, in_quotes(name) + " comes twice in one dump, with different counts", "delete one of the rows");
  }

  std::optional<std::uint64_t> read_count(std::string_view name, std::string_view value) const {
    constexpr std::array<std::string_view, 5> kNoValue = {"nan", "-nan", "inf", "-inf", "no_value"};
    if (is_one_of(value, kNoValue)) return std::nullopt;
    const Number number = parse_number(value, '.');
    if (number.kind == Number::Kind::kValid && number.fraction == 0) return number.whole;
    if (value == "|") {
      lines_.fail(value, in_quotes(name) + " is a whole distribution, not a count",
                  "map one of the rows that follow it, such as its ::total");
    }
    lines_.fail(value, fmt::format("{} for {} is not a count from 0 to 2^64 - 1", in_quotes(value), in_quotes(name)),
                "map a statistic that counts events, not a rate or a mean");
  }

  void pass_on_held() {
    names_.match();
    std::vector<std::optional<Amount>> amounts(names_.matches().size());
    for (Dump& dump : held_) {
      const bool accumulates = continues_previous(dump);
      for (std::size_t input = 0; input < amounts.size(); ++input) {
        if (matcher_.is_left_out(matcher_.inputs()[input], names_.matches())) amounts[input] = Amount{};
        if (names_.matches()[input].empty()) continue;
        const std::size_t name = names_.matches()[input].front();
        const std::optional<std::uint64_t> count = accumulates ? increase(dump, name) : dump.count(name);
        amounts[input] = count ? std::optional(Amount{*count}) : std::nullopt;
      }
      builder_.add(amounts, dump.line);
      previous_ = std::move(dump);
    }
    held_.clear();
  }

  // Whether both count from the same reset. Time goes back where the files of two simulations were joined.
  bool continues_previous(const Dump& dump) const {
    if (!previous_) return false;
    for (const Dump* each : {&*previous_, &dump}) {
      if (each->final_tick && each->ticks) continue;
      lines_.fail_file(fmt::format("line {}: the dump lacks finalTick or simTicks, which tell whether the counts were "
                                   "reset between dumps",
                                   each->line),
                       "keep those two rows, or give each dump a file of its own");
    }
    return *dump.final_tick >= *previous_->final_tick &&
           *dump.final_tick - *dump.ticks == *previous_->final_tick - *previous_->ticks;
  }

  std::optional<std::uint64_t> increase(const Dump& dump, std::size_t name) const {
    const std::optional<std::uint64_t> before = previous_->count(name);
    const std::optional<std::uint64_t> now = dump.count(name);
    if (!before || !now) return std::nullopt;
    if (*now >= *before) return *now - *before;
    lines_.fail_file(fmt::format("line {}: {} falls from {} to {} in this dump, though it was not reset", dump.line,
                                 in_quotes(names_.all()[name]), with_commas(*before), with_commas(*now)),
                     "map a statistic that counts events, and give each simulation a file of its own");
  }

  LineReader& lines_;
  const NameMatcher& matcher_;
  Warnings warnings_;
  EventNames names_;
  SampleBuilder builder_;
  std::optional<Dump> open_;
  std::vector<Dump> held_;
  std::optional<Dump> previous_;
};

}  // namespace

bool begins_gem5_dump(std::string_view line) { return is_gem5_rule(trim(line), "Begin Simulation Statistics"); }

TraceInfo read_gem5(LineReader& lines, const NameMatcher& matcher, const SampleSink& sink) {
  return Gem5Reader(lines, matcher, sink).read();
}

}  // namespace vp::cone
