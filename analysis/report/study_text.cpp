#include "analysis/report/study_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/report/verdict_text.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp::cone {
namespace {

constexpr std::size_t kLineWidth = 100;
constexpr std::size_t kWidestRowName = 36;
constexpr std::size_t kMostVerdictsShown = 8;
constexpr std::size_t kMostConstraintsShown = 20;
// Numbered columns come in groups, and in as many bands as the width of a line asks for.
constexpr std::size_t kGroupColumns = 5;
constexpr std::size_t kBandColumns = 40;

std::string in_one_line(std::string_view text) { return printable(text, text.size()); }

std::string padded(std::string_view text, std::size_t width) {
  return std::string(text) + std::string(width - std::min(width, character_count(text)), ' ');
}

std::string ended(std::string line) { return line.erase(line.find_last_not_of(' ') + 1) + '\n'; }

std::string share_text(std::size_t part, std::size_t whole) {
  return fmt::format("{:>{}} of {}", part, std::to_string(whole).size(), whole);
}

char sign_of(Outcome outcome) {
  if (outcome == Outcome::kRefuted) return 'X';
  return outcome == Outcome::kConsistent ? '.' : '?';
}

class MatrixText {
 public:
  explicit MatrixText(VerdictMatrix matrix) : matrix_(std::move(matrix)), name_width_(matrix_.heading.size()) {
    for (std::string& column : matrix_.columns) column = in_one_line(column);
    for (VerdictMatrix::Row& row : matrix_.rows) {
      row.name = in_one_line(row.name);
      if (const std::size_t width = character_count(row.name); width <= kWidestRowName) {
        name_width_ = std::max(name_width_, width);
      }
    }
  }

  std::string render() const {
    constexpr const char* kKey = "X refuted   . consistent   ? inconclusive\n";
    std::vector<std::string> headings;
    std::size_t width = character_count(margin("", ""));
    for (const std::string& column : matrix_.columns) {
      headings.push_back(column + "  ");
      width += character_count(headings.back());
    }
    if (width <= kLineWidth) return band(0, headings, 1) + kKey;

    std::string text;
    for (std::size_t first = 0; first < matrix_.columns.size(); first += kBandColumns) {
      headings.clear();
      for (std::size_t at = first; at < std::min(first + kBandColumns, matrix_.columns.size()); at += kGroupColumns) {
        headings.push_back(padded(std::to_string(at + 1), kGroupColumns + 1));
      }
      text += (first == 0 ? "" : "\n") + band(first, headings, kGroupColumns);
    }
    return text + kKey + '\n' + column_key();
  }

 private:
  // What comes before the cells. A long name gets a line of its own.
  std::string margin(const std::string& name, const std::string& count) const {
    const std::size_t columns = matrix_.columns.size();
    const std::size_t count_width = std::max(std::string_view("Refuted").size(), share_text(0, columns).size());
    const bool fits = character_count(name) <= name_width_;
    return fmt::format("{}{}  {}  ", fits ? "" : name + '\n', padded(fits ? name : "", name_width_),
                       padded(count, count_width));
  }

  // The columns from `first` on, with `per_heading` of them under each heading.
  std::string band(std::size_t first, const std::vector<std::string>& headings, std::size_t per_heading) const {
    std::string line = margin(matrix_.heading, "Refuted");
    for (const std::string& heading : headings) line += heading;
    std::string text = ended(line);
    for (const VerdictMatrix::Row& row : matrix_.rows) {
      line = margin(row.name, share_text(row.refuted(), row.cells.size()));
      std::size_t column = first;
      for (const std::string& heading : headings) {
        std::string signs;
        while (signs.size() < per_heading && column < row.cells.size()) signs += sign_of(row.cells[column++]);
        line += padded(signs, character_count(heading));
      }
      text += ended(line);
    }
    return text;
  }

  std::string column_key() const {
    const std::size_t count = matrix_.columns.size();
    std::vector<std::string> entries;
    std::size_t width = 0;
    for (const std::string& column : matrix_.columns) {
      entries.push_back(fmt::format("{:>{}} {}  ", entries.size() + 1, std::to_string(count).size(), column));
      width = std::max(width, character_count(entries.back()));
    }
    const std::size_t abreast = std::clamp<std::size_t>(kLineWidth / width, 1, kGroupColumns);
    std::string text;
    for (std::size_t first = 0; first < count; first += abreast) {
      std::string line;
      for (std::size_t at = first; at < std::min(first + abreast, count); ++at) line += padded(entries[at], width);
      text += ended(line);
    }
    return text;
  }

  VerdictMatrix matrix_;
  std::size_t name_width_;
};

std::string tally_text(const Study& study) {
  const std::vector<BrokenConstraint> all = broken_constraints(study);
  if (all.empty()) return {};
  constexpr const char* kRow = "{:>12}  {:>10}  {}\n";
  std::string text = '\n' + fmt::format(kRow, "Observations", "Models", "Broken constraint");
  for (std::size_t i = 0; i < std::min(all.size(), kMostConstraintsShown); ++i) {
    text += fmt::format(kRow, share_text(all[i].observations.size(), study.observations.size()),
                        share_text(all[i].models.size(), study.models.size()), all[i].worst().text);
  }
  if (all.size() > kMostConstraintsShown) {
    text += fmt::format("and {} more, listed in the JSON\n", all.size() - kMostConstraintsShown);
  }
  return text;
}

// A model may fit only because the data lack its counters, so that is said even where the verdicts are left out.
std::string unmeasured_text(const Study& study) {
  const std::vector<std::string> names = short_names(study.models);
  std::map<std::set<std::string>, std::vector<std::string>> models_by_counters;
  for (std::size_t model = 0; model < names.size(); ++model) {
    std::set<std::string> counters;
    for (const Verdict& verdict : study.verdicts[model]) {
      counters.insert(verdict.unmeasured.begin(), verdict.unmeasured.end());
    }
    if (!counters.empty()) models_by_counters[counters].push_back(in_one_line(names[model]));
  }
  std::string text;
  for (const auto& [counters, models] : models_by_counters) {
    text += fmt::format("{}: unmeasured in some observation: {}\n", name_list(models),
                        name_list({counters.begin(), counters.end()}));
  }
  return text;
}

std::string verdicts_text(const Study& study) {
  const auto has_flows = [](const std::vector<Verdict>& row) {
    return std::ranges::any_of(row, [](const Verdict& verdict) { return !verdict.flows.empty(); });
  };
  const bool several = study.models.size() > 1;
  if (several && study.models.size() * study.observations.size() > kMostVerdictsShown &&
      std::ranges::none_of(study.verdicts, has_flows)) {
    return unmeasured_text(study) + "For each verdict's reason, check one model alone, or use --report or --json.\n";
  }
  std::string text;
  for (std::size_t model = 0; model < study.models.size(); ++model) {
    for (std::size_t i = 0; i < study.observations.size(); ++i) {
      const std::string subject = (several ? study.models[model] + " on " : "") + study.observations[i];
      text += verdict_text(subject, study.verdicts[model][i]) + '\n';
    }
  }
  return text;
}

}  // namespace

std::string study_text(const Study& study) {
  const bool several = study.models.size() > 1;
  if (!several && study.observations.size() == 1) return verdict_text(study.observations[0], study.verdicts[0][0]);
  return MatrixText(verdict_matrix(study)).render() + (several ? tally_text(study) : "") + '\n' + verdicts_text(study) +
         outcome_counts(study) + '\n';
}

}  // namespace vp::cone
