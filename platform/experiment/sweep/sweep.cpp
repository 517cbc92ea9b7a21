#include "platform/experiment/sweep/sweep.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/scan.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp::sweep {

std::vector<std::string> Axis::labels() const {
  std::vector<std::string> all;
  std::ranges::transform(choices, std::back_inserter(all), &Choice::label);
  return all;
}

void Axis::require_label(const std::string& label, const Origin& where) const {
  if (std::ranges::count(choices, label, &Choice::label) != 0) return;
  where.fail(fmt::format("the axis {} has no value {}", in_quotes(name), in_quotes(label)),
             did_you_mean(label, labels()), {"its values are " + name_list(labels())});
}

std::size_t Search::share_count() const { return static_cast<std::size_t>(step_count(min, max, step)); }

double Search::share(std::size_t index) const { return nth_step(min, step, index); }

std::size_t Sweep::point_count() const {
  std::size_t count = 1;
  for (const Axis& axis : axes) count *= axis.choices.size();
  return count;
}

const Axis& Sweep::require_axis(const std::string& axis, const Origin& where) const {
  if (const auto found = std::ranges::find(axes, axis, &Axis::name); found != axes.end()) return *found;
  std::vector<std::string> names;
  std::ranges::transform(axes, std::back_inserter(names), &Axis::name);
  where.fail("unknown axis " + in_quotes(axis), did_you_mean(axis, names),
             {names.empty() ? "the sweep has no axes" : "the axes are " + name_list(names)});
}

void check_run_count(double count, std::string_view what, const Origin& origin) {
  if (count <= kMaxRuns) return;
  const std::string amount = count < 1e15 ? with_commas(static_cast<std::uint64_t>(count)) : "far too many";
  origin.fail(
      fmt::format("{} would make {} runs, and the limit for a sweep is {}", what, amount, with_commas(kMaxRuns)),
      "use fewer values, or split the sweep into several, which share the cache");
}

std::optional<double> number_in(std::string_view label) {
  const std::optional<double> number = parse_whole_text<double>(label);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

double step_count(double from, double to, double step) { return std::floor((to - from) / step + 1e-9) + 1; }

double nth_step(double from, double step, std::size_t index) {
  const double exact = from + static_cast<double>(index) * step;
  return number_in(fmt::format("{:.14g}", exact)).value_or(exact);
}

}  // namespace vp::sweep
