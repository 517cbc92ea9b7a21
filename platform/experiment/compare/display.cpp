#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "common/suggest.h"
#include "common/text.h"
#include "platform/experiment/compare/compare.h"
#include "platform/instruments/profile/partial.h"
#include "platform/report/cells.h"
#include "platform/report/html/html.h"
#include "platform/report/report.h"

namespace vp::compare {
namespace {

constexpr std::size_t kLineWidth = 400;
/// More would bury the regressions.
constexpr std::size_t kMostSmallMoves = 30;

std::string change_cell(const Move& move) {
  const std::optional<double> percent = percent_over(move.after, move.before);
  return percent ? fine_change(*percent) : move.after ? "from 0" : "gone";
}

bool is_within_or_unguarded(const Move& move) {
  return move.verdict == Verdict::kMoved || move.verdict == Verdict::kWithin;
}

std::string moves_table(const Findings& findings, bool only_beyond_tolerance = false) {
  constexpr std::array kVerdicts = {"", "within", "better", "REGRESSED"};
  Table table({{"Run", kLeft}, {"Figure", kLeft}, {"Old"}, {"New"}, {"Change"}, {"Tolerance"}, {"Verdict", kLeft}});
  for (const Case& run : findings.runs) {
    std::string label = run.name;
    for (const Move& move : run.moves) {
      if (only_beyond_tolerance && is_within_or_unguarded(move)) continue;
      table.add_row({std::exchange(label, ""), move.figure + partial_note(move.partial), number(move.before),
                     move.after ? number(*move.after) : kNone, change_cell(move),
                     move.guard ? move.guard->text() : kNone, kVerdicts.at(static_cast<std::size_t>(move.verdict))});
    }
  }
  return table.render(kLineWidth);
}

std::vector<std::string> remarks(const Findings& findings) {
  std::vector<std::string> lines;
  for (const auto& [change, runs] : findings.changed_keys) {
    const auto& [key, was, is] = change;
    lines.push_back(fmt::format("changed: {} was {} and is {}, in {}", key, was.empty() ? "empty" : was,
                                is.empty() ? "empty" : is,
                                runs.size() == findings.runs.size() && runs.size() > 1 ? "all runs" : name_list(runs)));
  }
  for (const std::string& note : findings.notes) lines.push_back("note: " + note);
  return lines;
}

std::vector<std::string> reasons_of(const Case& one) {
  std::vector<std::string> reasons = one.failures;
  for (const Move& move : one.moves) {
    if (move.verdict != Verdict::kRegressed) continue;
    reasons.push_back(move.after
                          ? fmt::format("{} went from {} to {} ({}, tolerance {})", move.figure, number(move.before),
                                        number(*move.after), change_cell(move), move.guard->text())
                          : move.figure + " is missing");
  }
  return reasons;
}

std::string as_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += printable(line, kLineWidth) + '\n';
  return text;
}

}  // namespace

std::string summary_text(const Findings& findings, double default_percent, bool all_figures) {
  std::vector<std::string> lines = remarks(findings);
  std::size_t small_moves = 0;
  for (const Case& run : findings.runs) small_moves += std::ranges::count_if(run.moves, is_within_or_unguarded);
  const bool is_brief = !all_figures && small_moves > kMostSmallMoves;
  if (is_brief) {
    lines.push_back(fmt::format("note: {} moved within their tolerance, or have none; --all shows them",
                                counted(small_moves, "figure")));
  }
  std::size_t regressions = 0;
  for (const std::vector<Case>* cases : {&findings.runs, &findings.checks}) {
    for (const Case& one : *cases) {
      for (const std::string& failure : one.failures) lines.push_back(fmt::format("FAILED: {}: {}", one.name, failure));
      regressions += reasons_of(one).size();
    }
  }
  const std::string table = moves_table(findings, is_brief);
  lines.push_back(fmt::format("{} in {}, {} and {}, at a tolerance of {}%{}",
                              regressions == 0 ? "No regression" : counted(regressions, "regression"),
                              counted(findings.runs.size(), "run"), counted(findings.guarded_figures, "guarded figure"),
                              counted(findings.checks.size(), "check"), default_percent,
                              table.empty() && !is_brief && regressions == 0 ? "; no main figure moved" : ""));
  return table + (table.empty() ? "" : "\n") + as_lines(lines);
}

std::string junit_xml(const Findings& findings, const std::string& suite) {
  html::Html content = "\n";
  std::size_t failures = 0;
  for (const std::vector<Case>* cases : {&findings.runs, &findings.checks}) {
    for (const Case& one : *cases) {
      const std::vector<std::string> reasons = reasons_of(one);
      html::Html failure;
      if (!reasons.empty()) failure = html::element("failure", as_lines(reasons), {{"message", reasons.front()}});
      failures += reasons.empty() ? 0 : 1;
      content += html::element("testcase", failure, {{"classname", suite}, {"name", one.name}}) + "\n";
    }
  }
  content += html::element("system-out", moves_table(findings) + as_lines(remarks(findings))) + "\n";
  const html::Html all = html::element("testsuite", content,
                                       {{"name", suite},
                                        {"tests", std::to_string(findings.runs.size() + findings.checks.size())},
                                        {"failures", std::to_string(failures)},
                                        {"errors", "0"}});
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", html::element("testsuites", all).markup());
}

}  // namespace vp::compare
