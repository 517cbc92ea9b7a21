#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <numeric>

#include "common/input_error.h"
#include "common/scan.h"
#include "common/text.h"
#include "platform/report/page/sections.h"
#include "platform/report/summary.h"

namespace vp::page {
namespace {

/// Warm, and the same for a name in every run. What is no function is blue.
unsigned flame_hue(const std::string& name) {
  if (name.starts_with('[') || name.starts_with("trap: ")) return 205;
  const auto mix = [](unsigned hash, unsigned char letter) { return hash * 31 + letter; };
  return 5 + std::accumulate(name.begin(), name.end(), 0U, mix) % 47;
}

Html flame_box(const Flame& flame, double caller_cycles, double core_cycles) {
  constexpr double kNarrowest = 0.002;
  if (flame.cycles <= kNarrowest * core_cycles) return {};
  Html callees;
  for (const Flame& callee : flame.callees) callees += flame_box(callee, flame.cycles, core_cycles);
  const std::string title =
      fmt::format("{}: {} cycles, {}", flame.name, number(flame.cycles), percent(100 * flame.cycles / core_cycles));
  const std::string style =
      fmt::format("width:{:.3f}%;--hue:{}", 100 * flame.cycles / caller_cycles, flame_hue(flame.name));
  return html::element("div", html::element("span", flame.name, {{"title", title}}) + html::wrap("div", "", callees),
                       {{"class", "flame"}, {"style", style}});
}

Html flame_graphs(const Run& run) {
  Html graphs;
  for (unsigned core = 0; core < VP_MAX_CORES; ++core) {
    const auto found = std::ranges::find(run.flames.callees, fmt::format("core{}", core), &Flame::name);
    if (found == run.flames.callees.end()) continue;
    graphs += html::folded(run.core_title(core), flame_box(*found, found->cycles, found->cycles), core == run.victim());
  }
  return graphs;
}

}  // namespace

Flame read_flames(const std::filesystem::path& file) {
  constexpr std::size_t kDeepest = 200;
  Flame root;
  std::ifstream stream(file);
  std::size_t line_number = 0;
  for (std::string line; std::getline(stream, line);) {
    ++line_number;
    const std::size_t blank = std::min(line.rfind(' '), line.size());
    const std::string_view count = trim(std::string_view(line).substr(blank));
    const std::vector<std::string_view> names = split(std::string_view(line).substr(0, blank), ';');
    const auto cycles = parse_whole_text<std::uint64_t>(count);
    if (!cycles || names.size() > kDeepest) {
      throw InputError("this is not a stack of functions and its cycles",
                       {.where = fmt::format("{}:{}", file.string(), line_number), .hint = kWriteAgain});
    }
    Flame* flame = &root;
    for (const std::string_view name : names) {
      auto callee = std::ranges::lower_bound(flame->callees, name, {}, &Flame::name);
      if (callee == flame->callees.end() || callee->name != name) {
        callee = flame->callees.insert(callee, {.name = std::string(name)});
      }
      flame = &*callee;
      flame->cycles += static_cast<double>(*cycles);
    }
  }
  return root;
}

Html hotspots(const ResultsFolder& folder) {
  constexpr std::size_t kRows = 20;
  Html content = for_each_run(folder,
                              "Each function lies on its caller, and is as wide as its share of the cycles. "
                              "The order is that of the names, not of time. Point at one for its figures.",
                              flame_graphs);
  for (const vp::Table& table : hotspots_tables(folder.results, kRows)) content += Table(table).render();
  return content;
}

}  // namespace vp::page
