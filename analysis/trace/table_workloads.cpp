#include "analysis/trace/table_workloads.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/trace/scan.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp::cone {
namespace {

std::size_t find_workload_column(const LineReader& lines, const std::vector<std::string>& header,
                                 const std::string& name) {
  const bool exact = is_one_of(name, header);
  const auto fits = [&](const std::string& cell) {
    return exact ? cell == name : lower_case(cell) == lower_case(name);
  };
  const auto count = std::ranges::count_if(header, fits);
  if (count == 1) return std::ranges::find_if(header, fits) - header.begin();
  if (count > 1) {
    lines.fail_file(fmt::format("--by {} could be any of {} columns", in_quotes(name), count), "rename all but one");
  }
  std::vector<std::string> shown(header.size());
  std::ranges::transform(header, shown.begin(), in_quotes);
  const std::string meant = nearest(name, header);
  lines.fail_file(fmt::format("the table has no column {} for --by", in_quotes(name)),
                  meant.empty() ? "give the column that names each row's workload"
                                : fmt::format("did you mean {}?", in_quotes(meant)),
                  {"its columns are: " + name_list(shown)});
}

}  // namespace

TableWorkloads::TableWorkloads(const LineReader& lines, const std::vector<std::string>& header,
                               const Workloads& workloads, const NameMatcher& matcher,
                               const NameMatcher::Matches& matches, Warnings& warnings)
    : lines_(lines), workloads_(workloads), matcher_(matcher), matches_(matches), warnings_(warnings) {
  if (workloads.column) column_ = find_workload_column(lines, header, *workloads.column);
}

bool TableWorkloads::is_summary(Row row) const {
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (column != column_ && is_summary_label(row[column])) return true;
  }
  return false;
}

TotalsFilter& TableWorkloads::of_row(Row row) {
  const std::string_view name = name_in(row);
  if (const auto known = filters_.find(name); known != filters_.end()) return known->second;
  if (column_ && name.empty()) {
    lines_.fail(name, fmt::format("the row names no workload in the column {}", in_quotes(*workloads_.column)),
                "fill in the cell, or delete the row if it holds totals");
  }
  if (filters_.size() == Workloads::kMost) {
    lines_.fail(name,
                fmt::format("the column {} has more than the limit of {} workloads", in_quotes(*workloads_.column),
                            with_commas(Workloads::kMost)),
                "check that it is the right column for --by, or split the table");
  }
  const std::string key(name);
  SampleBuilder builder(lines_, matcher_, matches_, workloads_.sink_for(key), warnings_);
  order_.push_back(filters_.try_emplace(key, matches_.size(), std::move(builder), warnings_).first);
  return order_.back()->second;
}

std::vector<TraceInfo> TableWorkloads::finish() {
  const bool has_series =
      std::ranges::any_of(filters_, [](const auto& each) { return each.second.has_several_rows(); });
  std::vector<TraceInfo> traces;
  for (const Filters::iterator& entry : order_) {
    auto& [name, filter] = *entry;
    // A lone "Mean" below series of rows sums them up. Among single rows, only a total is sure to.
    const bool lone_label = is_summary_label(name) && !filter.empty() && !filter.has_several_rows();
    if (lone_label && order_.size() > 1 && (has_series || contains(lower_case(name), "total"))) {
      warn_of_summary(warnings_, filter.line());
      continue;
    }
    TraceInfo& info = traces.emplace_back();
    info.workload = name;
    info.samples = filter.finish();
  }
  return traces;
}

}  // namespace vp::cone
