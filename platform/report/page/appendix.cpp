#include <algorithm>
#include <set>

#include "platform/report/page/sections.h"

// What the guests printed, and the keys of the runs.

namespace vp::page {
namespace {

std::vector<std::string> key_names(const ResultsFolder& folder) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  const auto add = [&](const Field& config) {
    for (const Field& key : config.members()) {
      if (seen.insert(key.key()).second) names.push_back(key.key());
    }
  };
  add(folder.results["config"]);
  for (const Run& run : folder.runs) add(run.config);
  return names;
}

}  // namespace

Html guest_output(const ResultsFolder& folder) {
  std::vector<html::Tab> tabs;
  for (const Run& run : folder.runs) {
    Table metrics({Table::text("Metric"), Table::text("Value")});
    for (const Field& metric : run.result["metrics"].members()) {
      metrics.add_row({html::code(metric.key()), metric.spelling()});
    }
    tabs.push_back({run.name, html::preformatted(run.console) + metrics.render()});
  }
  return html::tabs(std::move(tabs), folder.featured_run());
}

Html configuration(const ResultsFolder& folder) {
  std::vector<Field> configs;
  std::vector<Table::Column> columns = {Table::text("Key")};
  for (const Run& run : folder.runs) {
    if (run.is_twin) continue;
    configs.push_back(run.config);
    columns.push_back(Table::text(run.name));
  }
  if (configs.empty()) configs.push_back(folder.results["config"]);

  Table differing(columns);
  Table shared({Table::text("Key"), Table::text("Value")});
  for (const std::string& name : key_names(folder)) {
    std::vector<Html> cells = {html::code(name)};
    for (const Field& config : configs) cells.emplace_back(config[name].spelling());
    const bool is_shared = std::ranges::count(cells, cells[1].markup(), &Html::markup) == std::ssize(configs);
    (is_shared ? shared : differing).add_row(std::move(cells));
  }

  const Html command = html::wrap("div", "command", html::preformatted(folder.results["command"].text()));
  const Html reproduce =
      command.empty()
          ? Html()
          : command +
                html::note("With the same version, sources and working folder, it gives the same cycles on any host.");
  return html::titled("To reproduce", reproduce) + html::titled("Where the runs differ", differing.render()) +
         html::folded(configs.size() > 1 ? "The keys that all runs share" : "All keys", shared.render());
}

}  // namespace vp::page
