#include <algorithm>

#include "platform/report/cells.h"
#include "platform/report/summary.h"

namespace vp {
namespace {

/// Below this many cycles per read, shares of a delay would be shares of noise.
constexpr double kLeastDelay = 0.5;

Table parts_table(const char* subject, const char* whole) {
  return Table({{subject, kLeft},
                {whole, kRight, "cycles"},
                {"Waiting in the", kRight, "coherence unit"},
                {"On the", kRight, "path"},
                {"In the", kRight, "LLC"},
                {"In", kRight, "DRAM"}});
}

std::vector<std::string> parts_row(std::string name, const std::optional<LatencyParts<double>>& parts, bool signs) {
  if (!parts) return {std::move(name), kNone, kNone, kNone, kNone, kNone};
  std::vector<std::string> row = {std::move(name)};
  for (const double cycles : {parts->total(), parts->ccu_wait, parts->path, parts->llc, parts->dram}) {
    const double shown = std::round(10 * cycles) / 10 + 0.0;  // Adding 0 turns -0 into 0.
    row.push_back(signs ? fmt::format("{:+.1f}", shown) : fmt::format("{:.1f}", shown));
  }
  return row;
}

}  // namespace

std::vector<Table> latency_tables(const Report& report) {
  Table latencies = parts_table("Victim's mean read", "Latency");
  for (const RunReport& run : report.runs) {
    const auto names_run = [&run](const Breakdown& breakdown) {
      return breakdown.over == run.name || std::ranges::count(breakdown.runs, run.name) != 0;
    };
    if (std::ranges::any_of(report.experiment.scenario.breakdowns, names_run)) {
      latencies.add_row(parts_row(run.name, run.victim_latency(), false));
    }
  }
  Table delays = parts_table("Added to each read", "Delay");
  for (const BreakdownReport& split : report.breakdowns) {
    for (const auto& [run, delay] : split.delays) {
      if (report.experiment.find_run(run) == nullptr) continue;
      delays.add_row(parts_row(fmt::format("{} over {}", run, split.breakdown.over), delay, true));
    }
  }
  return {latencies, delays};
}

std::string latency_answers(const Report& report) {
  std::string text;
  for (const BreakdownReport& split : report.breakdowns) {
    if (!split.mean_delay) continue;
    const double delay = split.mean_delay->total();
    const auto runs = std::ranges::count_if(split.delays, [](const auto& entry) { return entry.second.has_value(); });
    const std::string figure =
        fmt::format(": a read takes {:.1f} cycles {}{}.", std::abs(delay), delay < 0 ? "less" : "longer",
                    runs > 1 ? fmt::format(", in the mean of {} runs", runs) : "");
    text += printable(split.breakdown.name, kSummaryWidth - figure.size()) + figure + '\n';
    if (std::abs(delay) < kLeastDelay) continue;
    const LatencyParts<double> share = split.mean_delay->per(delay / 100);
    text += fmt::format(
        "  Of that, {}% is waiting in the coherence unit, {}% on the path, {}% in the LLC, {}% in DRAM.\n",
        std::lround(share.ccu_wait), std::lround(share.path), std::lround(share.llc), std::lround(share.dram));
  }
  return text;
}

}  // namespace vp
