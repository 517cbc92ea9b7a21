#include <algorithm>
#include <filesystem>
#include <utility>

#include "platform/instruments/dma/dma_config.h"
#include "platform/instruments/regulation/regulation_result.h"
#include "platform/instruments/regulation/tokens.h"
#include "platform/report/cells.h"
#include "platform/report/summary.h"

namespace vp {
namespace {

// The firmware may hold another budget or period than the core's share and `regulator.period` give.
double budget_percent(const RunConfig& config, std::size_t core, const Regulation& regulation) {
  if (!regulation.period) return share_of(config, core);
  return percent_of_peak(regulator_of(config), static_cast<double>(*regulation.budget),
                         static_cast<double>(*regulation.period));
}

std::string row_name(const RunConfig& config, unsigned index) {
  if (index == config.soc.cores) {
    const auto& dma = config.part<DmaConfig>();
    return dma.is_stressor() ? "DMA " + dma.traffic : "DMA";
  }
  const CoreConfig& core = config.cores.at(index < config.bare_harts || config.boots_from_rom() ? 0 : index);
  const bool has_only_commands = core.program == kIdleProgram && !core.commands.empty();
  return fmt::format("{} {}", index,
                     has_only_commands ? "commands" : std::filesystem::path(core.program).filename().string());
}

std::vector<std::string> core_row(const RunReport& run, std::size_t index) {
  const CoreResult& core = run.result.manager(index);
  const auto cycles = static_cast<double>(run.result.measured_cycles);
  const Regulation regulation = regulation_of(run.result, index).value_or(Regulation{});
  return {run.name,
          row_name(run.config, index),
          percent(bandwidth_of(run.result, index)),
          regulation.budget ? percent(budget_percent(run.config, index, regulation)) : kNone,
          regulation.budget_used ? percent(100 * *regulation.budget_used) : kNone,
          cycles > 0 ? percent(100 * static_cast<double>(core.measured.halted_cycles) / cycles) : kNone,
          regulation.deepest_debt ? number(static_cast<double>(*regulation.deepest_debt)) : kNone,
          regulation.worst_halt_delay != 0 ? with_commas(regulation.worst_halt_delay) : kNone};
}

/// The sum of the cores' bandwidths, and the worst of their other figures.
std::vector<std::string> regulator_row(const RunReport& run, const Regulation& any) {
  double bandwidth = 0;
  std::optional<double> overshoot;
  double delays = 0;
  double halts = 0;
  Cycle worst_delay = 0;
  for (unsigned core = 0; core < run.result.managers(); ++core) {
    bandwidth += bandwidth_of(run.result, core);
    const Regulation regulation = regulation_of(run.result, core).value_or(Regulation{});
    overshoot = std::max(overshoot, regulation.overshoot);
    if (core == run.result.cores.size()) continue;  // The DMA's pauses are no halts, and have no delay.
    delays += regulation.mean_halt_delay * static_cast<double>(regulation.halts);
    halts += static_cast<double>(regulation.halts);
    worst_delay = std::max(worst_delay, regulation.worst_halt_delay);
  }
  return {run.name,
          any.period ? with_commas(*any.period) : kNone,
          percent(bandwidth),
          overshoot ? fmt::format("{:.2f}", *overshoot) : kNone,
          number(halts),
          halts > 0 ? number(std::round(delays / halts)) : kNone,
          halts > 0 ? with_commas(worst_delay) : kNone,
          any.loop_cycles != 0 ? with_commas(any.loop_cycles) : kNone,
          with_commas(any.late_timers),
          any.missed_periods ? with_commas(*any.missed_periods) : kNone};
}

}  // namespace

Table cores_table(const Report& report) {
  Table table({{"Run", kLeft},
               {"Core", kLeft},
               {"Bandwidth", kRight, "of peak"},
               {"Budget", kRight, "of peak"},
               {"Budget", kRight, "used"},
               {"Time", kRight, "halted"},
               {"Deepest debt", kRight, "tokens"},
               {"Worst halt", kRight, "delay, cycles"}});
  for (const RunReport& run : report.runs) {
    bool named = false;
    for (std::size_t core = 0; core < run.result.managers(); ++core) {
      if (core < run.result.cores.size() && run.config.is_idle(core)) continue;
      std::vector<std::string> row = core_row(run, core);
      if (std::exchange(named, true)) row.front().clear();
      table.add_row(std::move(row));
    }
  }
  return table;
}

Table regulators_table(const Report& report) {
  Table table({{"Regulated run", kLeft},
               {"Period", kRight, "cycles"},
               {"Bandwidth", kRight, "all cores"},
               column_of("cores[0].regulation.overshoot"),
               column_of("cores[0].regulation.halts"),
               {"Delay", kRight, "mean"},
               {"Delay", kRight, "worst"},
               column_of("cores[0].regulation.loop_cycles"),
               {"Late", kRight, "timers"},
               {"Missed", kRight, "periods"}});
  for (const RunReport& run : report.runs) {
    if (const auto regulation = regulation_of(run.result, 0)) table.add_row(regulator_row(run, *regulation));
  }
  return table;
}

}  // namespace vp
