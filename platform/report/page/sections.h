#pragma once

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <string>

#include "platform/instruments/series/binned_series.h"
#include "platform/report/cells.h"
#include "platform/report/field.h"
#include "platform/report/html/chart.h"
#include "platform/report/html/html.h"
#include "platform/report/page/results_folder.h"

// How the page writes its figures. An absent one is empty.

namespace vp::page {

using html::Chart;
using html::Colour;
using html::Html;
using html::Series;
using html::Table;
using html::Tone;
using Figure = std::optional<double>;

inline std::string amount(Figure value) { return value ? signed_number(*value) : ""; }
inline std::string amount(const Field& field) { return amount(field.number()); }
inline std::string tenths(Figure value) { return value ? fmt::format("{:.1f}", *value) : ""; }
inline std::string share(Figure percentage) { return percentage ? percent(*percentage) : ""; }
inline std::string gain(Figure percentage) { return percentage ? change(percentage) : ""; }
inline std::string factor(Figure value) { return value ? fmt::format("{:.3f}×", *value) : ""; }

/// The heading of a declared figure.
inline Table::Column heading_of(const std::string& path) { return {column_of(path).heading, column_of(path).unit}; }

inline Figure ratio(Figure value, Figure over, double scale = 1) {
  return value && over && *over != 0 ? Figure(scale * *value / *over) : std::nullopt;
}
/// For a chart, which leaves a gap.
inline double plotted(Figure value) { return value.value_or(NAN); }

inline Chart::Bins bins_of(const BinnedSeries& binned) {
  return {static_cast<double>(binned.width()), static_cast<double>(binned.end())};
}
inline Series steps_of(const BinnedSeries& binned) {
  Series series{.style = Series::Style::kSteps};
  for (const BinnedSeries::Bin& bin : binned.bins()) {
    series.values.push_back(bin.mean());
    series.low.push_back(bin.low);
    series.high.push_back(bin.high);
  }
  return series;
}

// The parts of report.html. Each is empty if the folder has no data for it.

/// What failed or is doubtful, above all else.
Html problems(const ResultsFolder& folder);
Html answer(const ResultsFolder& folder);
Html tasks(const ResultsFolder& folder);
Html bandwidth(const ResultsFolder& folder);
Html buckets(const ResultsFolder& folder);
Html records(const ResultsFolder& folder);
Html latencies(const ResultsFolder& folder);
Html functions(const ResultsFolder& folder);
Html hotspots(const ResultsFolder& folder);
Html expectations(const ResultsFolder& folder);
Html model_verdicts(const ResultsFolder& folder);
Html fidelities(const ResultsFolder& folder);
Html guest_output(const ResultsFolder& folder);
Html configuration(const ResultsFolder& folder);

/// A tab for each run that has content, under the explanation.
Html for_each_run(const ResultsFolder& folder, const char* explanation, Html (*content_of)(const Run&));

}  // namespace vp::page
