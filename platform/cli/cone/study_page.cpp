#include "platform/cli/cone/study_page.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "analysis/model/draw.h"
#include "analysis/report/verdict_text.h"
#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/cli/cone/figures.h"
#include "platform/cli/cone/graphviz.h"
#include "platform/report/html/html.h"

namespace vp::cone {
namespace {

using html::Html;
using html::Tone;

constexpr std::size_t kMostRows = 100;
constexpr std::size_t kMostColumns = 150;
constexpr std::size_t kMostConstraints = 40;
/// These two are shared evenly among the constraints.
constexpr std::size_t kMostChartPairs = 120;
constexpr std::size_t kMostDrawings = 40;
constexpr std::size_t kMostTabs = 8;
constexpr std::size_t kMostNodesInDrawing = 500;
constexpr std::size_t kMostNodesInPage = 6000;
constexpr std::size_t kMostVerdicts = 200;
constexpr std::size_t kLongestTitle = 100;

Tone tone_of(Outcome outcome) {
  if (outcome == Outcome::kConsistent) return Tone::kGood;
  return outcome == Outcome::kRefuted ? Tone::kBad : Tone::kDoubtful;
}

std::string out_of(std::size_t part, std::size_t whole) {
  return fmt::format("{} of {}", with_commas(part), with_commas(whole));
}

Html left_out(std::size_t shown, std::size_t all, std::string_view which) {
  if (shown >= all) return {};
  return html::note(fmt::format("Shown: {} {}. --json lists them all.", out_of(shown, all), which));
}

/// At most `most` indices, ascending: those with the largest weights.
std::vector<std::size_t> heaviest(const std::vector<std::size_t>& weights, std::size_t most) {
  std::vector<std::size_t> indices(weights.size());
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::stable_sort(indices, std::greater(), [&](std::size_t index) { return weights[index]; });
  indices.resize(std::min(most, indices.size()));
  std::ranges::sort(indices);
  return indices;
}

/// The worst case for each model, or for each observation.
std::vector<BrokenConstraint::Case> worst_cases(const BrokenConstraint& broken,
                                                std::size_t BrokenConstraint::Case::*member, std::size_t most) {
  std::vector<BrokenConstraint::Case> cases;
  for (const BrokenConstraint::Case& each : broken.cases) {
    if (cases.size() < most && std::ranges::count(cases, each.*member, member) == 0) cases.push_back(each);
  }
  return cases;
}

Html tabs_unless_alone(std::vector<html::Tab> tabs, std::size_t possible) {
  return possible == 1 && !tabs.empty() ? tabs.front().content : html::tabs(std::move(tabs), {});
}

class StudyPage {
 public:
  StudyPage(const Study& study, const ModelSet& models, const CheckOptions& options)
      : study_(study), models_(models), options_(options) {}

  std::string render() && {
    html::Page page(several() ? counted(study_.models.size(), "model") + " against the counters"
                              : study_.models.front() + " against the counters",
                    html::element("p", html::badge(to_string(study_.outcome()), tone_of(study_.outcome())) + " " +
                                           outcome_counts(study_)));
    page.add_section("Verdicts", matrix() + tally());
    page.add_section("Broken constraints", constraints());
    page.add_section("Not refuted", unrefuted());
    page.add_section("Details", details());
    return page.render();
  }

 private:
  bool several() const { return study_.models.size() > 1; }

  Html matrix() const {
    const VerdictMatrix all = verdict_matrix(study_);
    std::vector<std::size_t> by_column(all.columns.size());
    std::vector<std::size_t> by_row;
    for (const VerdictMatrix::Row& row : all.rows) {
      by_row.push_back(several() ? row.cells.size() - row.refuted() : row.refuted());
      for (std::size_t i = 0; i < row.cells.size(); ++i) by_column[i] += row.cells[i] == Outcome::kRefuted ? 1 : 0;
    }
    const std::vector<std::size_t> columns = heaviest(by_column, kMostColumns);
    html::Matrix shown{.name_heading = all.heading, .figure_heading = "Refuted by", .columns = {}, .rows = {}};
    for (const std::size_t column : columns) shown.columns.push_back(all.columns[column]);
    for (const std::size_t index : heaviest(by_row, kMostRows)) {
      const VerdictMatrix::Row& row = all.rows[index];
      const bool is_model = index < study_.models.size();
      shown.rows.push_back({is_model ? row.name : html::code(row.name), out_of(row.refuted(), row.out_of), {}});
      for (const std::size_t column : columns) {
        std::string title = fmt::format("{}: {}", all.columns[column], to_string(row.cells[column]));
        if (is_model && row.cells[column] != Outcome::kConsistent)
          title += ": " + study_.verdicts[index][column].reason;
        shown.rows.back().cells.push_back({tone_of(row.cells[column]), printable(title, kLongestTitle)});
      }
    }
    Html key;
    for (const Outcome outcome : {Outcome::kRefuted, Outcome::kConsistent, Outcome::kInconclusive}) {
      key += html::badge(to_string(outcome), tone_of(outcome)) + " ";
    }
    return shown.render() + html::note(key + "Consistent data do not prove a model.") +
           left_out(columns.size(), all.columns.size(), "observations, those that refute most") +
           left_out(shown.rows.size(), all.rows.size(),
                    several() ? "models, the least refuted" : "rows, the most often broken");
  }

  // With one model, the matrix says this already.
  Html tally() const {
    if (!several()) return {};
    html::Table table({html::Table::text("Constraint"), {"Observations"}, {"Models"}, html::Table::text("Which")});
    for (std::size_t i = 0; i < std::min(broken_.size(), kMostRows); ++i) {
      std::vector<std::string> names;
      for (const std::size_t model : broken_[i].models) names.push_back(model_names_[model]);
      const Html text = html::code(broken_[i].worst().text);
      table.add_row({i < kMostConstraints ? html::element("a", text, {{"href", '#' + anchor(i)}}) : text,
                     out_of(broken_[i].observations.size(), broken_[i].decided),
                     out_of(names.size(), model_names_.size()), name_list(names)});
    }
    return html::titled("How often each constraint breaks", table.render()) +
           left_out(kMostRows, broken_.size(), "constraints");
  }

  static std::string anchor(std::size_t constraint) { return fmt::format("constraint-{}", constraint + 1); }

  Html constraints() {
    const std::size_t shown = std::min(broken_.size(), kMostConstraints);
    Html content = left_out(shown, broken_.size(), "constraints, the most often broken");
    for (std::size_t i = 0; i < shown; ++i) {
      const BrokenConstraint& broken = broken_[i];
      const Html heading = html::element("h3", html::code(broken.worst().text) + " is broken in " +
                                                   with_commas(broken.observations.size()) + " of " +
                                                   counted(broken.decided, "observation"));
      content += html::element("section",
                               heading + charts(broken, std::min(kMostTabs, kMostChartPairs / shown)) +
                                   marked_drawings(broken, std::min(kMostTabs, kMostDrawings / shown), i == 0),
                               {{"id", anchor(i)}});
    }
    return content;
  }

  Html charts(const BrokenConstraint& broken, std::size_t most) {
    std::vector<html::Tab> tabs;
    for (const auto& [model, observation, violation] :
         worst_cases(broken, &BrokenConstraint::Case::observation, most)) {
      const ModelSet::Member& member = models_.members[model];
      CheckOptions options = options_;
      options.observations = count_read(models_.traces_of(model));
      if (!tests_.contains(model)) tests_[model] = count_tests(member.checker.model());
      const std::string needs = violation->repair.empty() ? "" : "The model needs " + violation->repair + '.';
      tabs.push_back(
          {observation_names_[observation],
           html::callout(fmt::format("{} breaks it {}", observation_names_[observation], excess_text(*violation)),
                         html::wrap("p", "", needs), Tone::kBad) +
               constraint_charts(member.checker.model(), *violation, models_.traces_of(model)[observation].observation,
                                 options, tests_[model])});
    }
    const Html rest = left_out(tabs.size(), broken.observations.size(), "observations, the largest excess first");
    return tabs_unless_alone(std::move(tabs), broken.observations.size()) + rest;
  }

  Html marked_drawings(const BrokenConstraint& broken, std::size_t most, bool is_first) {
    std::vector<html::Tab> tabs;
    for (const BrokenConstraint::Case& each : worst_cases(broken, &BrokenConstraint::Case::model, most)) {
      tabs.push_back({model_names_[each.model], drawing(each.model, each.violation)});
    }
    const Html rest = left_out(tabs.size(), broken.models.size(), "models");
    const Html content = tabs_unless_alone(std::move(tabs), study_.models.size()) + rest;
    return html::folded("The paths that count too much", content, /*open=*/is_first || broken_.size() <= kMostTabs);
  }

  // A model that cannot be drawn costs the report only its picture.
  Html drawing(std::size_t model, const Violation* violation) {
    const ModelSet::Member& member = models_.members[model];
    try {
      const Vector row = violation != nullptr ? constraint_row(member.checker.model(), *violation) : Vector();
      const Drawing drawn = draw_member(member.family, member.features, row);
      if (nodes_drawn_ >= kMostNodesInPage) {
        return html::note("No drawing: the report has as many as it can hold. Check this model alone to see it.");
      }
      const std::string svg = render_svg(drawn, kMostNodesInDrawing);
      nodes_drawn_ += drawn.nodes;
      // Graphviz escapes the names, and FDL's hold no markup anyway.
      return (violation != nullptr ? marks_key(*violation, drawn) : Html()) +
             html::diagram(Html::from_markup(svg.substr(svg.find("<svg"))));
    } catch (const InputError& error) {
      return html::callout("No drawing", html::wrap("p", "", error.what()) + html::note(error.details().hint),
                           Tone::kDoubtful);
    }
  }

  static Html marks_key(const Violation& violation, const Drawing& drawn) {
    std::vector<std::string> excess;
    std::vector<std::string> bound;
    for (const NamedTerm& term : violation.constraint) (term.value > 0 ? excess : bound).push_back(term.counter);
    return html::note(fmt::format("{} {}, of which the data have too many.{}",
                                  drawn.has_marked_path ? "In orange: the paths that count" : "No path counts",
                                  name_list(excess),
                                  bound.empty() ? "" : " In dark blue, what bounds that: " + name_list(bound) + '.'));
  }

  Html unrefuted() {
    std::vector<html::Tab> tabs;
    std::size_t count = 0;
    for (std::size_t model = 0; model < study_.models.size(); ++model) {
      const Outcome outcome = study_.outcome(model);
      if (outcome == Outcome::kRefuted || ++count > kMostTabs) continue;
      tabs.push_back(
          {model_names_[model], html::badge(to_string(outcome), tone_of(outcome)) + drawing(model, nullptr)});
    }
    return tabs_unless_alone(std::move(tabs), study_.models.size()) + left_out(kMostTabs, count, "such models");
  }

  Html details() const {
    const std::size_t models = std::min(study_.models.size(), kMostRows);
    const std::size_t each = std::min(study_.observations.size(), kMostVerdicts / models);
    Html content;
    for (std::size_t model = 0; model < models; ++model) {
      const std::vector<Verdict>& verdicts = study_.verdicts[model];
      std::vector<std::size_t> weights;
      weights.reserve(verdicts.size());
      for (const Verdict& verdict : verdicts) {
        weights.push_back(verdict.violations.size() + (verdict.outcome == Outcome::kConsistent ? 0 : 1));
      }
      std::string text;
      for (const std::size_t i : heaviest(weights, each)) text += verdict_text(study_.observations[i], verdicts[i]);
      content += html::folded(study_.models[model], html::preformatted(text), /*open=*/!several());
    }
    std::string warnings;
    for (std::size_t i = 0; i < std::min(study_.observations.size(), kMostColumns); ++i) {
      std::set<std::string> shown;
      for (const Traces& traces : models_.traces) {
        for (const std::string& warning : traces[i].info.warnings) {
          if (shown.insert(warning).second) warnings += traces[i].source + ": " + warning + '\n';
        }
      }
    }
    return content +
           left_out(models * each, study_.models.size() * study_.observations.size(), "verdicts, each model's worst") +
           html::folded("Warnings on the data", html::preformatted(warnings), /*open=*/true);
  }

  const Study& study_;
  const ModelSet& models_;
  const CheckOptions& options_;
  const std::vector<std::string> model_names_ = short_names(study_.models);
  const std::vector<std::string> observation_names_ = short_names(study_.observations);
  const std::vector<BrokenConstraint> broken_ = broken_constraints(study_);
  /// By model.
  std::map<std::size_t, std::size_t> tests_;
  std::size_t nodes_drawn_ = 0;
};

}  // namespace

std::string study_page(const Study& study, const ModelSet& models, const CheckOptions& options) {
  return StudyPage(study, models, options).render();
}

}  // namespace vp::cone
