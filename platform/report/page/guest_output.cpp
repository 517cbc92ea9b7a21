#include "platform/report/page/figures.h"
#include "platform/report/page/sections.h"

namespace vp::page {

Html guest_output(const ResultsFolder& folder) {
  std::vector<html::Tab> tabs;
  for (const Run& run : folder.runs) {
    Table metrics({Table::text("Firmware's metric"), Table::text("Value")});
    for (const Field& metric : run.result["metrics"].members()) {
      metrics.add_row({html::code(metric.key()), metric.spelling()});
    }
    tabs.push_back({run.name, html::preformatted(run.console) + metrics.render()});
  }
  return html::tabs(std::move(tabs), folder.featured_run());
}

}  // namespace vp::page
