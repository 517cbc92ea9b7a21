#include "analysis/trace/sample_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "common/text.h"

namespace vp::cone {

SampleBuilder::SampleBuilder(const LineReader& lines, const NameMatcher& matcher, const NameMatcher::Matches& matches,
                             SampleSink sink, Warnings& warnings)
    : lines_(lines),
      matcher_(matcher),
      matches_(matches),
      sink_(std::move(sink)),
      warnings_(warnings),
      subtracts_(std::ranges::any_of(matcher.inputs(), [](const auto& input) { return input.weight < 0; })),
      sample_(matcher.counters().size()),
      carries_(sample_.size()) {}

void SampleBuilder::add(Amounts amounts, std::uint64_t line) {
  for (std::size_t counter = 0; counter < sample_.size(); ++counter) add_up(counter, amounts, line);
  ++samples_;
  if (!subtracts_) return sink_(sample_);
  held_.push_back(sample_);
  settle_deficits();
  if (held_.size() <= kSamplesHeld) return;
  sink_(held_.front());
  held_.pop_front();
}

void SampleBuilder::add_up(std::size_t counter, Amounts amounts, std::uint64_t line) {
  Wide sum = 0;
  double fraction = 0;
  for (const NameMatcher::Input& term : matcher_.terms(counter, matches_)) {
    const std::optional<Amount>& amount = amounts[term.index];
    if (!amount) return sample_[counter].reset();
    sum += Wide{term.weight} * amount->whole;
    fraction += static_cast<double>(term.weight) * amount->fraction;
  }
  Carry& carry = carries_[counter];
  if (fraction != 0) {
    const double units = std::floor(carry.fraction + fraction + 0.5);
    carry.fraction += fraction - units;
    carry.rounded = true;
    sum += static_cast<std::int64_t>(units);
  }
  if (sum > std::numeric_limits<std::uint64_t>::max()) {
    lines_.fail_file(fmt::format("line {}: '{}' adds up to more than 2^64 - 1", line, matcher_.counters()[counter]),
                     "check the values and the weights, or split the sample");
  }
  sample_[counter].emplace(static_cast<std::uint64_t>(std::max<Wide>(sum, 0)));
  if (!subtracts_) return;
  carry.differences.add(static_cast<double>(sum));
  if (sum >= 0) {
    carry.run_squares += std::pow(std::exchange(carry.run, 0), 2);
    return;
  }
  carry.run += static_cast<double>(sum);
  if (carry.deficit == 0) carry.deficit_line = line;
  carry.deficit -= sum;
  warnings_.add("negative", line, [&] {
    return fmt::format("{} is {}; '{}' is 0 there, and that much less in the nearest samples",
                       in_quotes(matcher_.inputs()[counter].name), sum, matcher_.counters()[counter]);
  });
}

void SampleBuilder::settle_deficits() {
  for (std::size_t counter = 0; counter < carries_.size(); ++counter) {
    Wide& deficit = carries_[counter].deficit;
    for (auto sample = held_.rbegin(); deficit != 0 && sample != held_.rend(); ++sample) {
      std::optional<std::uint64_t>& count = (*sample)[counter];
      if (!count) continue;
      const auto taken = static_cast<std::uint64_t>(std::min<Wide>(deficit, *count));
      *count -= taken;
      deficit -= taken;
    }
  }
}

void SampleBuilder::review_deficit(std::size_t counter) {
  // Generous, as the noise may drift, and an error ends the check of every other observation too.
  constexpr double kMostStandardErrors = 8;
  const Carry& carry = carries_[counter];
  if (carry.deficit == 0) return;
  const std::string fact = fmt::format("{} is negative, by {} more than the samples around it make up for",
                                       in_quotes(matcher_.inputs()[counter].name), carry.deficit);
  if (carry.differences.most <= 0 ||
      static_cast<double>(carry.deficit) > kMostStandardErrors * std::sqrt(carry.differences.squares)) {
    lines_.fail_file(fmt::format("line {}: {}, so it cannot be the counter '{}'", carry.deficit_line, fact,
                                 matcher_.counters()[counter]),
                     "check the order of the terms; to test whether it can be negative, give each term a counter");
  }
  warnings_.add("deficit", carry.deficit_line, [&] {
    return fmt::format("{}; noise may explain that, so the tests allow for it in '{}'", fact,
                       matcher_.counters()[counter]);
  });
}

std::uint64_t SampleBuilder::finish() {
  for (std::size_t counter = 0; counter < carries_.size(); ++counter) review_deficit(counter);
  for (; !held_.empty(); held_.pop_front()) sink_(held_.front());
  return samples_;
}

// Noise around 0 has runs below 0 whose squares add up to about the variance of its total, whether it drifts or not.
// Each run counts twice, as it also flattens the samples that make up for it.
std::vector<Adjustment> SampleBuilder::adjustments() const {
  std::vector<Adjustment> all;
  for (const Carry& carry : carries_) {
    all.push_back({.rounding = carry.rounded ? 0.5 : 0,
                   .deficit = static_cast<double>(carry.deficit),
                   .hidden_error = std::sqrt(2 * (carry.run_squares + carry.run * carry.run))});
  }
  if (std::ranges::all_of(all,
                          [](const Adjustment& each) { return each.rounding + each.deficit + each.hidden_error == 0; }))
    return {};
  return all;
}

}  // namespace vp::cone
