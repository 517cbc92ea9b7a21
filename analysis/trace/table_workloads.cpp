#include "analysis/trace/table_workloads.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/scan.h"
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

std::optional<Summary> TableWorkloads::label_in(Row row) const {
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (column == column_) continue;
    if (const std::optional<Summary> summary = summary_named(row[column])) return summary;
  }
  return std::nullopt;
}

bool TableWorkloads::sums_up_table(std::optional<Summary> summary, Amounts amounts) const {
  return summary && (all_rows_.match(*summary, amounts) || plain_rows_.match(*summary, amounts));
}

void TableWorkloads::add(Row row, Amounts amounts) {
  const std::optional<Summary> label = label_in(row);
  if (!column_) return of_row(row).filter.add(amounts, lines_.number(), label.has_value());

  // A known workload's row can only sum up its own; one under a new name, such as "all", those of the table.
  const auto known = named_.find(name_in(row));
  if (label && (known != named_.end() ? known->second.rows.match(*label, amounts) : sums_up_table(label, amounts))) {
    return warn_of_summary(warnings_, lines_.number());
  }
  Workload& workload = of_row(row);
  const std::optional<Summary> named_after = summary_named(name_in(row));
  workload.sums_up_above = workload.filter.empty() && sums_up_table(named_after, amounts);
  workload.filter.add(amounts, lines_.number(), false);
  workload.rows.add(amounts);
  if (!workload.sums_up_above) all_rows_.add(amounts);
  if (!named_after) plain_rows_.add(amounts);
}

bool TableWorkloads::add_gap(Row row) {
  const bool is_sample =
      column_ ? !name_in(row).empty() : !label_in(row) && !std::ranges::all_of(row, &std::string_view::empty);
  if (is_sample) of_row(row).filter.add_gap();
  return is_sample;
}

TableWorkloads::Workload& TableWorkloads::of_row(Row row) {
  const std::string_view name = name_in(row);
  if (const auto known = named_.find(name); known != named_.end()) return known->second;
  if (column_ && name.empty()) {
    lines_.fail(name, fmt::format("the row names no workload in the column {}", in_quotes(*workloads_.column)),
                "fill in the cell, or delete the row if it holds totals");
  }
  if (named_.size() == Workloads::kMost) {
    lines_.fail(name,
                fmt::format("the column {} has more than the limit of {} workloads", in_quotes(*workloads_.column),
                            with_commas(Workloads::kMost)),
                "check that it is the right column for --by, or split the table");
  }
  const std::string key(name);
  SampleBuilder builder(lines_, matcher_, matches_, workloads_.sink_for(key), warnings_);
  order_.push_back(named_.try_emplace(key, Workload{{matches_.size(), std::move(builder), warnings_}}).first);
  return order_.back()->second;
}

std::vector<TraceInfo> TableWorkloads::finish() {
  std::vector<TraceInfo> traces;
  for (const Named::iterator& entry : order_) {
    auto& [name, workload] = *entry;
    TotalsFilter& filter = workload.filter;
    const std::optional<Summary> summary = summary_named(name);
    if (summary && !filter.has_several_rows() && !filter.empty() &&
        (workload.sums_up_above || plain_rows_.match(*summary, filter.row()))) {
      warn_of_summary(warnings_, filter.line());
      continue;
    }
    TraceInfo& info = traces.emplace_back();
    info.workload = name;
    info.samples = filter.finish();
    info.noise.adjustments = filter.adjustments();
  }
  return traces;
}

}  // namespace vp::cone
