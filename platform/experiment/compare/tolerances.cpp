#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "common/input_error.h"
#include "common/scan.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/experiment/compare/compare.h"
#include "platform/sim/registry.h"

namespace vp::compare {
namespace {

/// Null unless the figure is shown for this run.
const FigureSpec* declaration_of(const RunSnapshot& run, const std::string& figure) {
  // A snapshot makes these of a scenario's variations, and of a search's answers.
  static const std::vector<FigureSpec> derived = {
      {.path = "slowdown_over.*", .label = "Slowdown", .worse = Worse::kHigher},
      {.path = "share", .label = "Largest share", .worse = Worse::kLower}};
  for (const std::vector<FigureSpec>* declared : {&run.declared, &derived, &std::as_const(registry().figures)}) {
    const FigureSpec* found = find_figure(*declared, figure);
    if (found != nullptr)
      return found->is_shown(Shown::kWhenMoved) && found->is_of_chosen_core(figure, run.victim) ? found : nullptr;
  }
  return nullptr;
}

double parse_percent(std::string_view digits, std::string_view whole) {
  if (digits.ends_with('%')) digits.remove_suffix(1);
  const double percent = parse_whole_text<double>(digits).value_or(-1);
  if (std::isfinite(percent) && !std::signbit(percent)) return percent;
  throw InputError(fmt::format("{} is no tolerance", in_quotes(whole)),
                   {.notes = {"it is a percentage, or FIGURE= and then a percentage, one with a sign, or 'off'"},
                    .hint = "write --tolerance 2.5, or --tolerance 'metrics.halts=+10'"});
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
  const FigureSpec* rule = declaration_of(run, figure);
  const bool is_guarded = rule != nullptr && rule->worse;
  const auto one =
      std::find_if(stated_.rbegin(), stated_.rend(), [&](const Stated& stated) { return stated.covers(run, figure); });
  if (one != stated_.rend()) {
    if (!one->percent) return std::nullopt;
    if (one->worse || !is_guarded) return Guard{one->worse.value_or(Worse::kEither), *one->percent};
    return Guard{*rule->worse, *one->percent, rule->harmless_up_to};
  }
  return is_guarded ? std::optional(Guard{*rule->worse, default_percent_, rule->harmless_up_to}) : std::nullopt;
}

bool Tolerances::is_main(const RunSnapshot& run, const std::string& figure) const {
  return declaration_of(run, figure) != nullptr || guard(run, figure);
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
