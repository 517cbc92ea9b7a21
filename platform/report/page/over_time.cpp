#include <algorithm>
#include <numeric>

#include "platform/report/page/sections.h"

// Bandwidth, bucket levels and halts: a chart for each core of each run.

namespace vp::page {
namespace {

constexpr const char* kHalted = "Halted";
constexpr const char* kHaltCommanded = "Halt commanded";

/// A quantity in bins, from either file.
struct Track {
  Chart::Bins bins;
  Series series;
};

Track track_of(const BinnedSeries& binned) { return {bins_of(binned), steps_of(binned)}; }

Chart::Bins recorded_bins(const Run& run) {
  return {run.series["bin_cycles"].whole_number(1), run.series["cycles"].whole_number(0)};
}

/// The simulator's own tally, or else what the regulator logged.
Track bandwidth_track(const Run& run, unsigned core) {
  if (!run.series) return run.log ? track_of(run.log->cores[core].bandwidth) : Track{};
  const Field recorded = run.series_of(core)["bandwidth_percent"];
  Track track{
      recorded_bins(run),
      {.values = recorded["mean"].numbers(), .low = recorded["low"].numbers(), .high = recorded["high"].numbers()}};
  if (track.series.low.size() != track.series.values.size() || track.series.high.size() != track.series.values.size()) {
    recorded.refuse("has lists of different lengths");
  }
  return track;
}

Track halted_track(const Run& run, unsigned core) {
  if (!run.series) return track_of(run.log->cores[core].halted);
  return {recorded_bins(run), {.values = run.series_of(core)["halted_percent"].numbers()}};
}

/// Nothing if the core was never halted.
void add_shade(Chart& chart, const char* name, std::vector<double> percentages) {
  if (std::ranges::none_of(percentages, [](double percentage) { return percentage > 0; })) return;
  chart.series.push_back({name, Series::Style::kShade, Colour::kOrange, std::move(percentages)});
}

/// The mean of `track` in each of `count` bins of another width.
std::vector<double> rebinned(const Track& track, double width, std::size_t count) {
  std::vector<double> means;
  for (std::size_t bin = 0; bin < count; ++bin) {
    const double from = width * static_cast<double>(bin);
    const auto index_at = [&track](double time) {
      return static_cast<std::ptrdiff_t>(std::min<double>(time / track.bins.width, track.series.values.size()));
    };
    const auto first = track.series.values.begin() + index_at(from);
    const auto last = track.series.values.begin() + index_at(from + width - 1 + track.bins.width);
    means.push_back(std::accumulate(first, last, 0.0) / static_cast<double>(last - first));
  }
  return means;
}

html::Axis time_axis(const Run& run) {
  return run.series || (run.log && run.log->in_cycles) ? html::Axis{"Time", "cycles"} : html::Axis{"Time", "polls"};
}

Chart time_chart(const Run& run, unsigned core, html::Axis y, Track track) {
  track.series.name = y.quantity;
  track.series.style = Series::Style::kSteps;
  Chart chart{.title = run.core_title(core), .x = time_axis(run), .y = std::move(y), .bins = track.bins};
  chart.series.push_back(std::move(track.series));
  const double from = run.series["measured_from"].number().value_or(0);
  if (from > 0) chart.marks.push_back({"Measured from here", from});
  const double to = from + run.result["measured_cycles"].number().value_or(track.bins.end);
  if (run.series && to + track.bins.width < track.bins.end) chart.marks.push_back({"to here", to});
  return chart;
}

Html on_one_scale(std::vector<Chart> charts) {
  double lowest = 0;
  double highest = 0;
  for (const Chart& chart : charts) {
    for (const double value : chart.series.front().low) lowest = std::min(lowest, value);
    for (const double value : chart.series.front().high) highest = std::max(highest, value);
  }
  Html figures;
  for (Chart& chart : charts) {
    chart.y.min = lowest;
    chart.y.max = highest;
    figures += html::figure(std::move(chart));
  }
  return html::grid(figures);
}

Figure budget_percent(const Run& run, unsigned core) {
  const Field regulation = run.core(core)["regulation"];
  const double peak = run.peak_token_rate() * regulation["period"].number().value_or(0);
  if (regulation["budget"] && peak > 0) return 100 * *regulation["budget"].number() / peak;
  return run.log || regulation["budget"] ? run.core_key(core, "share").number() : std::nullopt;
}

Html bandwidth_of(const Run& run) {
  Table table({Table::text("In the measured region"),
               {"Bandwidth", "of peak"},
               {"Budget", "of peak"},
               {"Budget used"},
               {"LLC reads"},
               {"LLC writes"},
               {"DRAM reads"},
               {"DRAM writes"}});
  std::vector<Chart> charts;
  for (const unsigned index : run.busy_cores()) {
    Chart& chart = charts.emplace_back(time_chart(run, index, {"Bandwidth", "% of peak"}, bandwidth_track(run, index)));
    const Figure budget = budget_percent(run, index);
    if (budget) chart.levels.push_back({"Budget", *budget});
    const Field core = run.core(index);
    const Field measured = core["measured"];
    if (!measured) continue;
    table.add_row({run.core_title(index), share(core["bandwidth_percent"].number()), share(budget),
                   share(ratio(core["regulation"]["budget_used"].number(), 1, 100)), amount(measured["llc_reads"]),
                   amount(measured["llc_writes"]), amount(measured["mem_reads"]), amount(measured["mem_writes"])});
  }
  const Html figures = on_one_scale(std::move(charts));
  if (figures.empty() || !run.series || recorded_bins(run).end <= recorded_bins(run).width)
    return figures + table.render();
  const std::string step = amount(run.series["bin_cycles"]);
  const std::string window = amount(run.series["window_cycles"]);
  return figures +
         html::note(fmt::format("Each step is the mean of {} cycles.", step) +
                    (step == window ? "" : fmt::format(" The band spans its lowest and highest {} cycles.", window))) +
         table.render();
}

Chart level_chart(const Run& run, unsigned core) {
  Chart chart = time_chart(run, core, {"Level", "tokens"}, track_of(run.log->cores[core].level));
  add_shade(chart, run.series ? kHalted : kHaltCommanded,
            rebinned(halted_track(run, core), chart.bins->width, chart.series.front().values.size()));
  chart.levels.push_back({"Empty", 0});
  return chart;
}

Chart close_up_chart(const Run& run, unsigned core) {
  Chart chart{.title = run.core_title(core), .x = time_axis(run), .y = {"Level", "tokens"}, .levels = {{"Empty", 0}}};
  Series levels{"Level", Series::Style::kSteps};
  std::vector<double> halted;
  for (const LoggedCore::Poll& poll : run.log->cores[core].close_up) {
    chart.positions.push_back(static_cast<double>(poll.time));
    levels.values.push_back(poll.level);
    halted.push_back(poll.halted ? 100 : 0);
  }
  // The last poll holds for as long as the one before it.
  if (const std::size_t polls = halted.size(); polls != 0) {
    chart.positions.push_back(2 * chart.positions.back() - (polls > 1 ? chart.positions[polls - 2] : 0));
  }
  levels.low = levels.high = levels.values;
  chart.series.push_back(std::move(levels));
  add_shade(chart, kHaltCommanded, std::move(halted));
  return chart;
}

/// For firmware that logs no level to put the shade behind.
Chart halts_chart(const Run& run, unsigned core) {
  return time_chart(run, core, {kHalted, "% of the time", 0, 100}, halted_track(run, core));
}

Table::Column regulation_heading(const std::string& name) { return heading_of("cores[0].regulation." + name); }

Html pace_table(const Field& regulation) {
  Table table({{"Period", "cycles"},
               {"The PE's longest loop", "cycles"},
               regulation_heading("late_timers"),
               regulation_heading("missed_periods")});
  const Field loop = regulation["loop_cycles"];
  if (!loop) return {};
  table.add_row({amount(regulation["period"]), loop.number() != 0 ? amount(loop) : "",
                 amount(regulation["late_timers"]), amount(regulation["missed_periods"])});
  return table.render();
}

Html buckets_of(const Run& run) {
  Table table({Table::text("Core"),
               {"Budget", "tokens per period"},
               {"Time halted", "of the measured region"},
               regulation_heading("halts"),
               {"Deepest debt", "tokens"},
               {"Deepest debt", "budgets"},
               regulation_heading("mean_halt_delay"),
               regulation_heading("worst_halt_delay")});
  std::vector<Chart> whole;
  std::vector<Chart> close_ups;
  Html halts;
  for (const unsigned core : run.busy_cores()) {
    if (run.log) {
      whole.push_back(level_chart(run, core));
      close_ups.push_back(close_up_chart(run, core));
    }
    const Field regulation = run.core(core)["regulation"];
    if (!regulation) continue;
    if (!run.log && run.series) halts += html::figure(halts_chart(run, core));
    const bool has_halts = regulation["halts"].number() != 0;
    const Figure halted = run.core(core)["measured"]["halted_cycles"].number();
    table.add_row({run.core_title(core), amount(regulation["budget"]),
                   share(ratio(halted, run.result["measured_cycles"].number(), 100)), amount(regulation["halts"]),
                   amount(regulation["deepest_debt"]), tenths(regulation["overshoot"].number()),
                   has_halts ? tenths(regulation["mean_halt_delay"].number()) : "",
                   has_halts ? amount(regulation["worst_halt_delay"]) : ""});
  }
  const Html levels =
      whole.empty()
          ? Html()
          : html::note(
                "The level is what the regulator logged after each poll: below 0, a core is in debt. The darker "
                "the shade, the more of that time the core was halted.") +
                on_one_scale(std::move(whole));
  return levels + html::grid(halts) + table.render() + pace_table(run.core(0)["regulation"]) +
         html::titled("Poll by poll, around each core's lowest level", on_one_scale(std::move(close_ups)));
}

}  // namespace

Html for_each_run(const ResultsFolder& folder, const char* explanation, Html (*content_of)(const Run&)) {
  std::vector<html::Tab> tabs;
  tabs.reserve(folder.runs.size());
  for (const Run& run : folder.runs) tabs.push_back({run.name, content_of(run)});
  const Html content = html::tabs(std::move(tabs), folder.featured_run());
  return content.empty() ? Html() : html::note(explanation) + content;
}

Html bandwidth(const ResultsFolder& folder) {
  return for_each_run(folder,
                      "Each core's requests to the LLC and DRAM, with the regulator's weights, in percent of the peak "
                      "rate of LLC hits.",
                      bandwidth_of);
}

Html buckets(const ResultsFolder& folder) {
  return for_each_run(folder, "When the firmware halted each core, and how long the core took to stop.", buckets_of);
}

}  // namespace vp::page
