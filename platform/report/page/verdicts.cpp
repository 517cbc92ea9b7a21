#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "platform/report/page/sections.h"
#include "platform/report/summary.h"

// What passed and what did not: runs, expectations, models, and one fidelity against the other.

namespace vp::page {
namespace {

Html outcome_badge(const Field& outcome) {
  const std::string word = outcome.text();
  if (word == "passed" || word == "consistent") return html::badge(word, Tone::kGood);
  if (word == "failed" || word == "refuted") return html::badge(word, Tone::kBad);
  return html::badge(word, word == "inconclusive" ? Tone::kDoubtful : Tone::kPlain);
}

std::string joined(const Field& texts, std::string_view separator) {
  std::string all;
  for (const Field& item : texts.items()) all.append(all.empty() ? "" : separator).append(item.text());
  return all;
}

std::string bounds_of(const Field& expectation) {
  return bounds(expectation["min"].number(), expectation["max"].number(), signed_number);
}

Html diagnosis_of(const Run& run) {
  Html findings;
  Html state;
  for (const Field& item : run.result["diagnosis"].items()) {
    const std::string line = item.text();
    if (findings.empty() || line.starts_with("likely cause")) {
      findings += html::wrap("p", "", line);
    } else {
      state += line + '\n';
    }
  }
  return findings + html::folded("The state at the end", html::preformatted(state));
}

Html run_problems(const Run& run) {
  Html callouts;
  if (const std::string status = run.result["status"].text(); !status.empty() && status != "finished") {
    callouts +=
        html::callout(fmt::format("Run {} {}", run.name, status == "limit" ? "reached the cycle limit" : status),
                      diagnosis_of(run), Tone::kBad);
  }
  Html warnings;
  for (const Field& warning : run.result["warnings"].items()) warnings += html::wrap("p", "", warning.text());
  return warnings.empty() ? callouts : callouts + html::callout("Run " + run.name, warnings, Tone::kDoubtful);
}

Html violations_table(const Field& validation) {
  constexpr std::size_t kMostShown = 10;
  Table table({Table::text("Violated constraint"),
               {"By", "counts"},
               {"By", "standard errors"},
               {"In samples"},
               Table::text("Evidence"),
               Table::text("The model needs")});
  const std::vector<Field> violations = validation["violations"].items();
  for (const Field& violation : std::span(violations).first(std::min(violations.size(), kMostShown))) {
    const Field window = violation["window"];
    table.add_row({html::code(violation["text"].text()), amount(violation["excess"]),
                   tenths(violation["standard_errors"].number()),
                   window ? fmt::format("{} to {}", amount(window["first"]), amount(window["last"])) : "",
                   violation["evidence"].text(), violation["repair"].text()});
  }
  if (violations.size() <= kMostShown) return table.render();
  return table.render() + html::note(fmt::format("results.json has {} more.", violations.size() - kMostShown));
}

}  // namespace

Html problems(const ResultsFolder& folder) {
  Html callouts;
  for (const Field& fault : folder.results["faults"].members()) {
    callouts +=
        html::callout(fmt::format("Run {} gave no result", fault.key()), html::wrap("p", "", fault.text()), Tone::kBad);
  }
  for (const Run& run : folder.runs) callouts += run_problems(run);
  for (const Field& expectation : folder.results["expectations"].items()) {
    if (expectation["outcome"].text() != "failed") continue;
    const std::string detail = expectation["value"]
                                   ? fmt::format("{} is {}, and should be {}.", expectation["formula"].text(),
                                                 amount(expectation["value"]), bounds_of(expectation))
                                   : expectation["reason"].text();
    callouts +=
        html::callout("Not as expected: " + expectation["name"].text(), html::wrap("p", "", detail), Tone::kBad);
  }
  for (const Field& validation : folder.results["validations"].items()) {
    if (validation["verdict"].text() != "refuted") continue;
    callouts += html::callout(
        fmt::format("Run {} refutes the model {}", validation["run"].text(), validation["model"].text()),
        html::wrap("p", "", "Its counters violate " + html::code(validation["violations"].at(0)["text"].text())),
        Tone::kBad);
  }
  for (const std::string& notice : folder.notices) callouts += html::callout(notice, {}, Tone::kDoubtful);
  return callouts;
}

Html expectations(const ResultsFolder& folder) {
  Table table({Table::text("Expectation"),
               {"Value"},
               {"Bounds"},
               {"Reference"},
               {"Error"},
               Table::text("Basis"),
               Table::text("Outcome"),
               Table::text("Reason")});
  for (const Field& expectation : folder.results["expectations"].items()) {
    table.add_row({html::element("span", expectation["name"].text(), {{"title", expectation["formula"].text()}}),
                   amount(expectation["value"]), bounds_of(expectation), amount(expectation["reference"]),
                   gain(expectation["error_percent"].number()), expectation["basis"].text(),
                   outcome_badge(expectation["outcome"]), expectation["reason"].text()});
  }
  return table.render();
}

Html model_verdicts(const ResultsFolder& folder) {
  Table table({Table::text("Model"),
               Table::text("Run"),
               {"Samples"},
               Table::text("Verdict"),
               Table::text("Reason"),
               Table::text("Not measured")});
  Html violations;
  for (const Field& validation : folder.results["validations"].items()) {
    const std::string model = validation["model"].text();
    const std::string run = validation["run"].text();
    table.add_row({model, run, amount(validation["samples"]), outcome_badge(validation["verdict"]),
                   validation["reason"].text() + html::note(joined(validation["notes"], "; ")),
                   joined(validation["unmeasured"], ", ")});
    violations += html::titled(fmt::format("{} in run {}", model, run), violations_table(validation));
  }
  const Html verdicts = table.render();
  if (verdicts.empty()) return {};
  return html::note(
             "A model is refuted if the sampled counters lie outside the cone of all that its paths can count.") +
         verdicts + violations;
}

Html fidelities(const ResultsFolder& folder) {
  Html tables;
  for (const vp::Table& table : comparison_tables(folder.results)) tables += Table(table).render();
  return tables;
}

}  // namespace vp::page
