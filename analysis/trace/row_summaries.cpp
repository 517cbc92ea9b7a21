#include "analysis/trace/row_summaries.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "common/scan.h"
#include "common/text.h"

namespace vp::cone {
namespace {

double value_of_amount(const Amount& amount) { return static_cast<double>(amount.whole) + amount.fraction; }

}  // namespace

std::optional<Summary> summary_named(std::string_view cell) {
  using enum Summary;
  static const std::map<std::string_view, Summary> kLabels = {
      {"total", kSum},   {"totals", kSum},    {"grand total", kSum}, {"subtotal", kSum},    {"sum", kSum},
      {"summary", kSum}, {"summe", kSum},     {"gesamt", kSum},      {"somme", kSum},       {"totale", kSum},
      {"suma", kSum},    {"mean", kMean},     {"average", kMean},    {"avg", kMean},        {"min", kLeast},
      {"max", kMost},    {"median", kMedian}, {"stdev", kDeviation}, {"stddev", kDeviation}};
  if (cell.empty() || !is_letter(cell.front())) return std::nullopt;
  if (cell.ends_with(':')) cell.remove_suffix(1);
  const auto label = kLabels.find(lower_case(cell));
  return label == kLabels.end() ? std::nullopt : std::optional(label->second);
}

void RowSummaries::add(Amounts row) {
  columns_.resize(row.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!row[i]) continue;
    columns_[i].scatter.add(value_of_amount(*row[i]));
    if (columns_[i].values.size() <= kMostValues) columns_[i].values.push_back(value_of_amount(*row[i]));
  }
}

bool RowSummaries::match(Summary summary, Amounts row) const {
  return std::ranges::equal(columns_, row, [&](const Column& column, const std::optional<Amount>& amount) {
    return !amount || column.match(summary, value_of_amount(*amount));
  });
}

bool RowSummaries::Column::match(Summary summary, double value) const {
  constexpr double kPrecision = 1e-12;
  const auto is = [&](double expected) { return std::abs(value - expected) <= 0.5 + kPrecision * value; };
  if (values.empty()) return value == 0;
  switch (summary) {
    case Summary::kSum:
      return is(scatter.mean * scatter.count);
    case Summary::kMean:
      return is(scatter.mean);
    case Summary::kLeast:
      return is(scatter.least);
    case Summary::kMost:
      return is(scatter.most);
    case Summary::kDeviation:
      return is(std::sqrt(scatter.squares / scatter.count)) || is(std::sqrt(scatter.squares / (scatter.count - 1)));
    case Summary::kMedian:
      break;
  }
  if (values.size() > kMostValues) return false;
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  return is((sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2);
}

}  // namespace vp::cone
