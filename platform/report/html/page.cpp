#include <fmt/core.h>

#include <algorithm>

#include "common/data_dir.h"
#include "common/digest.h"
#include "common/input_error.h"
#include "common/text.h"
#include "platform/report/html/html.h"

namespace vp::html {
namespace {

// The policy makes the browser refuse any request, so a page cannot come to depend on one.
constexpr const char* kDocument = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<header><h1>{title}</h1>{introduction}</header>
<nav>{links}</nav>
<main>
<noscript><p class="callout doubtful">The charts and tabs need JavaScript.</p></noscript>
{sections}</main>
<script>
/*
{licence}*/
{library}
</script>
<script>
{script}</script>
</body>
</html>
)";

std::string read_part(const std::filesystem::path& path, const std::string& remedy) {
  std::string text = read_bytes(path);
  if (!text.empty()) return text;
  throw InputError(fmt::format("cannot read {}, which every report embeds", path.filename().string()),
                   {.where = path.parent_path().string(),
                    .hint = remedy + "; 'vp report DIR' then writes the report of a folder of results"});
}

std::string read_asset(const char* name) {
  return read_part(data_dir() / "platform/report/html/assets" / name,
                   is_installed() ? "install vp again" : "restore it with Git");
}

// An installed vp has a copy, since the system may have another version or none.
std::string read_chart_js() {
  return is_installed() ? read_asset("chart.min.js") : read_part(VP_CHART_JS, "install libjs-chart.js");
}

}  // namespace

void Page::add_section(const std::string& heading, const Html& content) {
  if (content.empty()) return;
  std::string anchor = lower_case(heading);
  std::ranges::replace(anchor, ' ', '-');
  links_ += element("a", heading, {{"href", '#' + anchor}});
  sections_ += element("section", element("h2", heading) + content, {{"id", anchor}}) + "\n";
}

std::string Page::render() const {
  return fmt::format(kDocument, fmt::arg("title", Html(title_).markup()), fmt::arg("style", read_asset("page.css")),
                     fmt::arg("introduction", introduction_.markup()), fmt::arg("links", links_.markup()),
                     fmt::arg("sections", sections_.markup()), fmt::arg("licence", read_asset("chart_js_licence.txt")),
                     fmt::arg("library", read_chart_js()), fmt::arg("script", read_asset("page.js")));
}

}  // namespace vp::html
