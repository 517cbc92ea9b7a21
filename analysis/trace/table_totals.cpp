#include "analysis/trace/table_totals.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace vp::cone {
namespace {

bool has_grown(Amounts before, Amounts after) {
  bool grown = false;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (!before[i] || !after[i]) continue;
    if (after[i]->whole < before[i]->whole) return false;
    grown |= after[i]->whole > before[i]->whole;
  }
  return grown;
}

}  // namespace

void warn_of_summary(Warnings& warnings, std::uint64_t line) {
  warnings.add("label", line, [] { return "skipped a row that is labelled as a total or another summary"; });
}

TotalsFilter::TotalsFilter(std::size_t inputs, SampleBuilder builder, Warnings& warnings)
    : builder_(std::move(builder)), warnings_(warnings), sums_(inputs) {}

void TotalsFilter::add(Amounts row, std::uint64_t line, bool labelled) {
  if (labelled && !empty()) return warn_of_summary(warnings_, line);
  if (held_labelled_) {
    warn_of_summary(warnings_, held_line_);
  } else if (!empty()) {
    always_growing_ = always_growing_ && has_grown(held_, row);
    pass_on_held();
  }
  pass_on_gaps();
  held_.assign(row.begin(), row.end());
  held_line_ = line;
  held_labelled_ = labelled;
}

std::uint64_t TotalsFilter::finish() {
  // Below these, chance explains the pattern as well.
  constexpr std::uint64_t kFewestRowsOfSum = 3;
  constexpr std::uint64_t kSmallestSum = 100;
  constexpr std::uint64_t kFewestGrowingRows = 5;

  const bool is_sum = busy_samples_ > 1 && held_is_sum();
  if (is_sum && busy_samples_ >= kFewestRowsOfSum &&
      std::ranges::max(sums_, {}, &Amount::whole).whole >= kSmallestSum) {
    warnings_.add("sum", held_line_, [] { return "skipped the last row, which is the sum of the others"; });
  } else if (!empty()) {
    if (is_sum) {
      warnings_.add("sum", held_line_, [] {
        return "the last row is the sum of the others, but was read as a sample; if it holds totals, delete it";
      });
    }
    pass_on_held();
  }
  if (always_growing_ && samples_ >= kFewestGrowingRows) {
    warnings_.add("growth", held_line_, [] {
      return "the counts grow from each row to the next, as running totals do, but were read as increments; if they "
             "are running totals, subtract each row from the next";
    });
  }
  pass_on_gaps();
  return builder_.finish();
}

void TotalsFilter::pass_on_gaps() {
  if (gaps_ == 0) return;
  const std::vector<std::optional<Amount>> nothing(sums_.size());
  for (; gaps_ != 0; --gaps_) builder_.add(nothing, held_line_);
}

void TotalsFilter::pass_on_held() {
  bool busy = false;
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    if (!held_[i]) continue;
    sums_[i].whole += held_[i]->whole;
    sums_[i].fraction += held_[i]->fraction;
    busy |= held_[i] != Amount{};
  }
  busy_samples_ += busy ? 1 : 0;
  ++samples_;
  builder_.add(held_, held_line_);
}

// Decimals are cut short in a file, so they add up only nearly.
bool TotalsFilter::held_is_sum() const {
  return std::ranges::equal(held_, sums_, [](const std::optional<Amount>& held, const Amount& sum) {
    const Amount count = held.value_or(Amount{});
    const auto wholes_apart = static_cast<std::int64_t>(count.whole - sum.whole);
    return std::abs(static_cast<double>(wholes_apart) + count.fraction - sum.fraction) < 0.5;
  });
}

}  // namespace vp::cone
