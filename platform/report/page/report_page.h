#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace vp {

struct ReportPage {
  std::string html;
  /// What it had to do without.
  std::vector<std::string> notices{};
};

/// report.html, from nothing but the text of results.json and the runs' files in `folder`. Throws InputError if one is
/// damaged.
ReportPage report_page(const std::filesystem::path& folder, std::string_view results_json);

/// Stands in for a report that could not be made, so that no older one passes for it.
ReportPage page_without_report(const std::string& reason);

}  // namespace vp
