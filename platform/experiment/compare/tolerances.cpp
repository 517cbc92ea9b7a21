#include "platform/experiment/compare/tolerances.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>

#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp::compare {
namespace {

enum class Cores { kAll, kVictim, kOthers };

struct Rule {
  const char* pattern;
  Worse worse = Worse::kHigher;
  Cores cores = Cores::kAll;
  std::optional<double> harmless_up_to{};
};

const std::array kRules = {
    Rule{"measured_cycles"},
    Rule{"slowdown"},
    Rule{"slowdown_over.*"},
    Rule{"share", Worse::kLower},
    Rule{"lost_events"},
    Rule{"firmware.lost_log_entries"},
    Rule{"cores[*].measured.mean_read_latency", Worse::kHigher, Cores::kVictim},
    Rule{"cores[*].measured.worst_read_latency", Worse::kHigher, Cores::kVictim},
    // Starving the others is the cheap way to shield a victim.
    Rule{"cores[*].bandwidth_percent", Worse::kLower, Cores::kOthers},
    Rule{"cores[*].regulation.budget_used", Worse::kHigher, Cores::kAll, 1},
    Rule{"cores[*].regulation.overshoot"},
    // The debt at boot can hide a later one that has grown.
    Rule{"cores[*].regulation.measured_overshoot"},
    Rule{"cores[*].regulation.worst_halt_delay"},
    Rule{"cores[*].regulation.missed_periods", Worse::kHigher, Cores::kVictim},
    Rule{"cores[*].regulation.late_timers", Worse::kHigher, Cores::kVictim},
};
constexpr std::array kShownOnly = {"cycles",
                                   "metrics.*",
                                   "firmware.*_bytes",
                                   "measured_total.*",
                                   "cores[*].regulation.halts",
                                   "cores[*].regulation.mean_halt_delay",
                                   "cores[0].regulation.loop_cycles"};

// Only * is special, since paths have brackets.
bool matches(std::string_view pattern, const std::string& text) {
  std::string escaped;
  for (const char character : pattern) {
    if (character == '[' || character == '?' || character == '\\') escaped += '\\';
    escaped += character;
  }
  return fnmatch(escaped.c_str(), text.c_str(), 0) == 0;
}

std::optional<Rule> rule_for(const RunSnapshot& run, const std::string& figure) {
  // The profiler's own figure, not the simulator's tally or the error between them.
  if (matches("functions.*.cycles", figure) && !matches("*.truth.cycles", figure) &&
      !matches("*error.cycles", figure)) {
    return Rule{""};
  }
  for (const Rule& rule : kRules) {
    if (!matches(rule.pattern, figure)) continue;
    const bool of_victim = figure.starts_with(fmt::format("cores[{}]", run.victim));
    if (rule.cores == Cores::kAll || (rule.cores == Cores::kVictim) == of_victim) return rule;
  }
  return std::nullopt;
}

[[noreturn]] void refuse_tolerance(std::string_view text) {
  throw InputError(fmt::format("{} is no tolerance", in_quotes(text)),
                   {.notes = {"it is a percentage, or FIGURE= and then a percentage, one with a sign, or 'off'"},
                    .hint = "write --tolerance 2.5, or --tolerance 'metrics.halts=+10'"});
}

double parse_percent(std::string_view digits, std::string_view whole) {
  if (digits.ends_with('%')) digits.remove_suffix(1);
  double percent = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), percent);
  if (error != std::errc() || end != digits.end() || !std::isfinite(percent) || std::signbit(percent)) {
    refuse_tolerance(whole);
  }
  return percent;
}

}  // namespace

std::string Guard::text() const {
  return fmt::format("{}{}%", worse == Worse::kHigher ? "+" : worse == Worse::kLower ? "-" : "+-", percent);
}

Tolerances::Tolerances(const std::vector<std::string>& stated) {
  for (const std::string_view text : stated) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string_view::npos) {
      default_percent_ = parse_percent(trim(text), text);
      continue;
    }
    Stated& one = stated_.emplace_back(Stated{std::string(trim(text.substr(0, equals)))});
    std::string_view value = trim(text.substr(equals + 1));
    if (value == "off") continue;
    if (value.starts_with("+-")) {
      one.worse = Worse::kEither;
      value.remove_prefix(2);
    } else if (value.starts_with('+') || value.starts_with('-')) {
      one.worse = value.front() == '+' ? Worse::kHigher : Worse::kLower;
      value.remove_prefix(1);
    }
    one.percent = parse_percent(value, text);
  }
}

bool Tolerances::Stated::covers(const RunSnapshot& run, const std::string& figure) const {
  return matches(pattern, figure) || matches(pattern, run.name + '.' + figure);
}

std::optional<Guard> Tolerances::guard(const RunSnapshot& run, const std::string& figure) const {
  const std::optional<Rule> rule = rule_for(run, figure);
  const auto one =
      std::find_if(stated_.rbegin(), stated_.rend(), [&](const Stated& stated) { return stated.covers(run, figure); });
  if (one != stated_.rend()) {
    if (!one->percent) return std::nullopt;
    if (one->worse || !rule) return Guard{one->worse.value_or(Worse::kEither), *one->percent};
    return Guard{rule->worse, *one->percent, rule->harmless_up_to};
  }
  return rule ? std::optional(Guard{rule->worse, default_percent_, rule->harmless_up_to}) : std::nullopt;
}

bool Tolerances::is_main(const RunSnapshot& run, const std::string& figure) const {
  return rule_for(run, figure) || guard(run, figure) ||
         std::ranges::any_of(kShownOnly, [&figure](const char* pattern) { return matches(pattern, figure); });
}

void Tolerances::check_against(const Snapshot& reference) const {
  for (const Stated& one : stated_) {
    std::set<std::string> known;
    const auto covers_a_figure = [&](const RunSnapshot& run) {
      return std::ranges::any_of(run.figures, [&](const auto& figure) {
        known.insert(figure.first);
        return one.covers(run, figure.first);
      });
    };
    if (std::ranges::any_of(reference.runs, covers_a_figure)) continue;
    throw InputError(fmt::format("--tolerance names {}, and no run has such a figure", in_quotes(one.pattern)),
                     {.notes = {"a baseline keeps only the main figures, and those that were named at its --refresh"},
                      .hint = did_you_mean(one.pattern, {known.begin(), known.end()})});
  }
}

}  // namespace vp::compare
