#pragma once

#include <filesystem>
#include <functional>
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

/// The page that `make` returns. If it throws, which must not cost the results, one that says why stands in, so that no
/// older one passes for it.
ReportPage guarded_page(const std::function<std::string()>& make);

}  // namespace vp
