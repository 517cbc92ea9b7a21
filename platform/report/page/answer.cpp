#include <fmt/format.h>

#include <utility>

#include "common/text.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "platform/report/page/sections.h"
#include "platform/report/results_json.h"

namespace vp::page {
namespace {

constexpr Tone tone_of_regulation(bool regulated) { return regulated ? Tone::kGood : Tone::kPlain; }

bool changes_scenario(std::string_view command) {
  return std::ranges::any_of(split(command, ' '), [](std::string_view word) {
    const std::string_view option = word.substr(0, word.find('='));
    return option == "--set" || option == "--pe";
  });
}

Html variation_cards(const ResultsFolder& folder) {
  const bool as_written = !changes_scenario(folder.results["command"].text());
  Html cards;
  for (const Field& variation : folder.results["variations"].items()) {
    std::string remark = fmt::format("{} over {}", variation["run"].text(), variation["over"].text());
    if (const Figure published = variation["published_percent"].number(); published && as_written) {
      const std::string scope = variation["published_for"].text();
      remark += "\nPublished: " + gain(published) + (scope.empty() ? "" : ", " + scope);
    }
    const auto run = std::ranges::find(folder.runs, variation["run"].text(), &Run::name);
    cards += html::card(variation["name"].text(), gain(variation["percent"].number()), remark,
                        tone_of_regulation(run != folder.runs.end() && run->is_regulated()));
  }
  return cards;
}

std::string victim_program(const Run& run) { return run.core_key(run.victim(), "program").text(); }

/// For a scenario that names no variations. A run that measures another program is not slowed down, but different.
Html slowdown_card(const ResultsFolder& folder, bool regulated) {
  const std::string baseline = folder.results["baseline"].text();
  const auto over = std::ranges::find(folder.runs, baseline, &Run::name);
  if (over == folder.runs.end()) return {};
  std::vector<std::pair<double, std::string>> slowdowns;
  for (const Run& run : folder.runs) {
    const Figure slowdown = run.result["slowdown"].number();
    if (!slowdown || run.is_twin || run.name == baseline || victim_program(run) != victim_program(*over)) continue;
    if (run.is_regulated() == regulated) slowdowns.emplace_back(100 * (*slowdown - 1), run.name);
  }
  if (slowdowns.empty()) return {};
  const auto [best, worst] = std::ranges::minmax(slowdowns);
  const char* label = regulated                                              ? "Regulated"
                      : std::ranges::any_of(folder.runs, &Run::is_regulated) ? "Unregulated"
                                                                             : "Slowdown";
  if (slowdowns.size() == 1) {
    return html::card(label, gain(best.first), fmt::format("{} over {}", best.second, baseline),
                      tone_of_regulation(regulated));
  }
  return html::card(
      label, fmt::format("{} to {}", gain(best.first), gain(worst.first)),
      fmt::format("{} runs over {}, from {} to {}", slowdowns.size(), baseline, best.second, worst.second),
      tone_of_regulation(regulated));
}

/// 0 stands for no reads.
Figure read_latency(const Run& run, const char* which) {
  const Figure cycles = run.core(run.victim())["measured"][which].number();
  return cycles != 0 ? cycles : std::nullopt;
}

Html single_run_cards(const Run& run) {
  Figure instructions;
  for (const Field& core : run.result["cores"].items()) {
    if (const Figure count = core["instructions"].number()) instructions = instructions.value_or(0) + *count;
  }
  const Field measured = run.result["measured_cycles"];
  const bool has_region = measured && measured.number() != run.result["cycles"].number();
  return html::card("Cycles", amount(run.result["cycles"]), has_region ? amount(measured) + " measured" : "whole run") +
         html::card("Instructions", amount(instructions), "all cores") +
         html::card("Mean read latency", tenths(read_latency(run, "mean_read_latency")),
                    fmt::format("cycles, on core {}", run.victim())) +
         html::card("Worst read latency", amount(read_latency(run, "worst_read_latency")),
                    fmt::format("cycles, on core {}", run.victim()));
}

Html slowdown_chart(const ResultsFolder& folder) {
  Chart chart{.title = "Slowdown of each run",
              .y = {"Measured cycles over those of " + folder.results["baseline"].text(), "×"},
              .series = {{"Unregulated", Series::Style::kBars, Colour::kGrey},
                         {"Regulated", Series::Style::kBars, Colour::kBlue}},
              .stacked = true};
  for (const Run& run : folder.runs) {
    const Figure slowdown = run.result["slowdown"].number();
    if (!slowdown || run.is_twin) continue;
    chart.categories.push_back(run.name);
    chart.series[0].values.push_back(run.is_regulated() ? NAN : *slowdown);
    chart.series[1].values.push_back(run.is_regulated() ? *slowdown : NAN);
  }
  return chart.categories.size() > 1 ? html::figure(chart) : Html();
}

Html runs_table(const ResultsFolder& folder) {
  Table table({Table::text("Run"),
               Table::text("Status"),
               Table::text("Firmware"),
               heading_of("measured_cycles"),
               {"Slowdown"},
               {"Victim's mean read", "cycles"},
               {"Victim's worst read", "cycles"}});
  for (const Run& run : folder.runs) {
    const std::string status = run.result["status"].text();
    const std::string firmware = std::filesystem::path(run.config["pe.firmware"].text()).filename();
    table.add_row({run.name, html::badge(status, status == "finished" ? Tone::kGood : Tone::kBad),
                   firmware == kNoFirmware ? "" : firmware, amount(run.result["measured_cycles"]),
                   factor(run.result["slowdown"].number()), tenths(read_latency(run, "mean_read_latency")),
                   amount(read_latency(run, "worst_read_latency"))});
  }
  return table.render();
}

Html declared_table(const ResultsFolder& folder) {
  const std::vector<FigureSpec> declared = read_declarations(folder.results);
  Table table({Table::text("Run"), Table::text("Figure"), {"Value"}, Table::text("Unit")});
  for (const Run& run : folder.runs) {
    std::string label = run.name;
    for (const auto& [figure, path, value] : shown_figures(declared, run.result.numbers_below()))
      table.add_row({std::exchange(label, ""), figure->label_of(path), amount(value), figure->unit});
  }
  return table.render();
}

}  // namespace

Html answer(const ResultsFolder& folder) {
  if (folder.runs.empty()) return {};
  Html cards = variation_cards(folder);
  if (cards.empty()) cards = slowdown_card(folder, false) + slowdown_card(folder, true);
  const Html lead = cards.empty() ? "" : "How much longer the measured program, the victim, takes:";
  const bool is_single = std::ranges::count(folder.runs, false, &Run::is_twin) == 1;
  if (is_single) cards += single_run_cards(folder.runs.front());
  return html::wrap("p", "lead", lead) + html::row(cards) + slowdown_chart(folder) + runs_table(folder) +
         declared_table(folder);
}

}  // namespace vp::page
