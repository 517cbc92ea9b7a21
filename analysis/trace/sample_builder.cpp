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
    sum += static_cast<std::int64_t>(units);
  }
  if (sum > std::numeric_limits<std::uint64_t>::max()) {
    lines_.fail_file(fmt::format("line {}: '{}' adds up to more than 2^64 - 1", line, matcher_.counters()[counter]),
                     "check the values and the weights, or split the sample");
  }
  sample_[counter].emplace(static_cast<std::uint64_t>(std::max<Wide>(sum, 0)));
  if (sum >= 0) return;
  if (carry.deficit == 0) carry.deficit_line = line;
  carry.deficit -= sum;
  warnings_.add("negative", line, [&] {
    return fmt::format("{} is {}; '{}' is 0 there, and that much less in the nearest samples, so its total is right",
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

std::uint64_t SampleBuilder::finish() {
  for (std::size_t counter = 0; counter < carries_.size(); ++counter) {
    const Carry& carry = carries_[counter];
    if (carry.deficit == 0) continue;
    lines_.fail_file(fmt::format("line {}: {} is negative, by {} more than the samples around it make up for, so it "
                                 "cannot be the counter '{}'",
                                 carry.deficit_line, in_quotes(matcher_.inputs()[counter].name), carry.deficit,
                                 matcher_.counters()[counter]),
                     "check the order of the terms; to test whether it can be negative, give each term a counter");
  }
  for (; !held_.empty(); held_.pop_front()) sink_(held_.front());
  return samples_;
}

}  // namespace vp::cone
