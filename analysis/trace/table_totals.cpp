#include "analysis/trace/table_totals.h"

#include <algorithm>
#include <array>

#include "analysis/trace/scan.h"
#include "common/text.h"

namespace vp::cone {
namespace {

bool has_grown(Sample before, Sample after) {
  bool grown = false;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (!before[i] || !after[i]) continue;
    if (*after[i] < *before[i]) return false;
    grown |= *after[i] > *before[i];
  }
  return grown;
}

}  // namespace

bool is_summary_label(std::string_view cell) {
  constexpr std::array<std::string_view, 19> kLabels = {
      "total", "totals", "grand total", "subtotal", "sum", "summary", "summe",  "gesamt", "somme", "totale",
      "suma",  "mean",   "average",     "avg",      "min", "max",     "median", "stdev",  "stddev"};
  if (cell.empty() || !is_letter(cell.front())) return false;
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return is_one_of(lower_case(cell), kLabels);
}

TotalsFilter::TotalsFilter(std::size_t counters, const SampleSink& sink, Warnings& warnings)
    : sink_(sink), warnings_(warnings), sums_(counters) {}

void TotalsFilter::add(Sample row, std::uint64_t line, bool labelled) {
  if (labelled && !empty()) return warn_of_label(line);
  if (held_labelled_) {
    warn_of_label(held_line_);
  } else if (!empty()) {
    always_growing_ = always_growing_ && has_grown(held_, row);
    pass_on_held();
  }
  held_.assign(row.begin(), row.end());
  held_line_ = line;
  held_labelled_ = labelled;
}

std::uint64_t TotalsFilter::finish() {
  // Below these, chance explains the pattern as well.
  constexpr std::uint64_t kFewestRowsOfSum = 3;
  constexpr std::uint64_t kSmallestSum = 100;
  constexpr std::uint64_t kFewestGrowingRows = 5;
  if (empty()) return 0;

  const bool is_sum = busy_samples_ > 1 && held_is_sum();
  if (is_sum && busy_samples_ >= kFewestRowsOfSum && *std::max_element(sums_.begin(), sums_.end()) >= kSmallestSum) {
    warnings_.add("sum", held_line_, [] { return "skipped the last row, which is the sum of the others"; });
  } else {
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
  return samples_;
}

void TotalsFilter::pass_on_held() {
  bool busy = false;
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    sums_[i] += held_[i].value_or(0);
    busy |= held_[i].value_or(0) != 0;
  }
  busy_samples_ += busy ? 1 : 0;
  ++samples_;
  sink_(held_);
}

void TotalsFilter::warn_of_label(std::uint64_t line) {
  warnings_.add("label", line, [] { return "skipped a row that is labelled as a total or another summary"; });
}

bool TotalsFilter::held_is_sum() const {
  return std::equal(
      held_.begin(), held_.end(), sums_.begin(),
      [](const std::optional<std::uint64_t>& count, std::uint64_t sum) { return count.value_or(0) == sum; });
}

}  // namespace vp::cone
