#include "platform/report/cores_table.h"

#include <filesystem>
#include <utility>

#include "platform/report/cells.h"

namespace vp {
namespace {

std::vector<std::string> core_row(const RunReport& run, std::size_t index) {
  const CoreResult& core = run.result.cores.at(index);
  const CoreConfig& config = run.config.cores.at(index);
  const auto cycles = static_cast<double>(run.result.measured_cycles);
  const std::optional<Regulation>& regulation = core.regulation;
  return {run.name,
          fmt::format("{} {}", index, std::filesystem::path(config.program).filename().string()),
          percent(core.bandwidth_percent),
          regulation ? percent(config.share) : kNone,
          regulation ? percent(100 * regulation->budget_used) : kNone,
          cycles > 0 ? percent(100 * static_cast<double>(core.measured.halted_cycles) / cycles) : kNone,
          regulation ? number(static_cast<double>(regulation->deepest_debt)) : kNone,
          regulation && regulation->halts != 0 ? with_commas(regulation->worst_halt_delay) : kNone};
}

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
    for (std::size_t core = 0; core < run.config.cores.size(); ++core) {
      if (run.config.cores.at(core).program == kIdleProgram) continue;
      std::vector<std::string> row = core_row(run, core);
      if (std::exchange(named, true)) row.front().clear();
      table.add_row(std::move(row));
    }
  }
  return table;
}

}  // namespace

std::vector<Table> cores_tables(const Report& report) { return {cores_table(report)}; }

}  // namespace vp
