#include <algorithm>
#include <numeric>

#include "platform/report/page/sections.h"

namespace vp::page {
namespace {

/// One core's reads in one run.
struct Latencies {
  const Run* run;
  Field tally;
  double bin_cycles;
  std::vector<double> reads;

  double total() const { return std::accumulate(reads.begin(), reads.end(), 0.0); }
  double end() const { return bin_cycles * static_cast<double>(reads.size()); }
  Figure worst() const { return tally["worst_read_latency"].number(); }

  /// No less than this part of the reads took at most so long. Wide bins round it up.
  double quantile(double part) const {
    double missing = part * total();
    std::size_t bins = 0;
    while (missing > 0 && bins < reads.size()) missing -= reads[bins++];
    return std::min(bin_cycles * static_cast<double>(bins) - 1, worst().value_or(end()));
  }
};

std::vector<Latencies> latencies_of(const ResultsFolder& folder, unsigned core) {
  std::vector<Latencies> all;
  for (const Run& run : folder.runs) {
    const Field recorded = run.series["cores"].at(core)["read_latency"];
    std::vector<double> reads = recorded["reads"].numbers();
    if (reads.empty()) continue;
    all.push_back({&run, run.core(core)["measured"], recorded["bin_cycles"].whole_number(1), std::move(reads)});
  }
  return all;
}

/// A power of two, so that each recorded bin falls into one bar.
double bar_cycles(const std::vector<Latencies>& all, double end) {
  constexpr double kMostBars = 128;
  double width = std::ranges::max(all, {}, &Latencies::bin_cycles).bin_cycles;
  while (end / width > kMostBars) width *= 2;
  return width;
}

Html histograms(const std::vector<Latencies>& all) {
  const double end = std::ranges::max(all, {}, &Latencies::end).end();
  const double most_reads = std::ranges::max(all, {}, &Latencies::total).total();
  const double width = bar_cycles(all, end);
  const double bars = std::ceil(end / width);
  Html figures;
  for (const Latencies& latencies : all) {
    Series counts{"Reads", Series::Style::kBars, latencies.run->is_regulated() ? Colour::kBlue : Colour::kGrey,
                  std::vector<double>(static_cast<std::size_t>(bars))};
    for (std::size_t bin = 0; bin < latencies.reads.size(); ++bin) {
      counts.values.at(static_cast<std::size_t>(static_cast<double>(bin) * latencies.bin_cycles / width)) +=
          latencies.reads[bin];
    }
    std::ranges::replace(counts.values, 0, NAN);
    Chart chart{.title = latencies.run->name,
                .x = {.quantity = "Read latency", .unit = "cycles", .max = 1.02 * bars * width},
                .y = {.quantity = "Reads, log scale", .min = 0.5, .max = most_reads, .logarithmic = true},
                .bins = Chart::Bins{width, bars * width},
                .series = {std::move(counts)}};
    if (const Figure worst = latencies.worst()) chart.marks.push_back({"Worst: " + amount(worst), *worst});
    figures += html::figure(std::move(chart));
  }
  return html::grid(figures);
}

Html quantiles_table(const std::vector<Latencies>& all) {
  Table table({Table::text("Run"),
               {"Reads"},
               {"Mean", "cycles"},
               {"Median", "cycles"},
               {"99%", "cycles"},
               {"99.9%", "cycles"},
               {"Worst", "cycles"}});
  for (const Latencies& one : all) {
    table.add_row({one.run->name, amount(one.total()), tenths(one.tally["mean_read_latency"].number()),
                   amount(one.quantile(0.5)), amount(one.quantile(0.99)), amount(one.quantile(0.999)),
                   amount(one.worst())});
  }
  return table.render();
}

Html parts_chart(const std::vector<Latencies>& all) {
  Chart chart{.title = "Where the mean read spends its time", .y = {"Read latency", "cycles"}, .stacked = true};
  for (const Latencies& one : all) chart.categories.push_back(one.run->name);
  const auto add = [&](const char* part, const char* name, Colour colour) {
    Series& series = chart.series.emplace_back(Series{name, Series::Style::kBars, colour});
    for (const Latencies& one : all) series.values.push_back(plotted(one.tally["read_latency_parts"][part].number()));
  };
  add("path", "On the path", Colour::kSky);
  add("llc", "In the LLC", Colour::kGreen);
  add("dram", "In DRAM", Colour::kYellow);
  add("ccu_wait", "Waiting in the coherence unit", Colour::kVermilion);
  return html::figure(std::move(chart));
}

}  // namespace

Html latencies(const ResultsFolder& folder) {
  const auto tab_name = [](unsigned core) { return fmt::format("Core {}", core); };
  std::vector<html::Tab> tabs;
  for (unsigned core = 0; core < VP_MAX_CORES; ++core) {
    const std::vector<Latencies> all = latencies_of(folder, core);
    if (!all.empty()) tabs.push_back({tab_name(core), histograms(all) + quantiles_table(all) + parts_chart(all)});
  }
  if (tabs.empty()) return {};
  return html::note(
             "From a core's request to the last beat, for every read of the measured region that left the core.") +
         html::tabs(std::move(tabs), tab_name(folder.runs.front().victim()));
}

}  // namespace vp::page
