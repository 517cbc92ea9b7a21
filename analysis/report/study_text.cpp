#include "analysis/report/study_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analysis/report/verdict_text.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp::cone {
namespace {

constexpr std::size_t kLineWidth = 100;
constexpr std::size_t kWidestRowName = 36;
constexpr std::size_t kMostVerdictsShown = 8;
constexpr std::size_t kMostConstraintsShown = 20;
// Many numbered columns come in groups, and in as many bands as the width of a line asks for.
constexpr std::size_t kGroupColumns = 5;

std::string in_one_line(std::string_view text) { return printable(text, text.size()); }

std::string padded(std::string_view text, std::size_t width) {
  return std::string(text) + std::string(width - std::min(width, character_count(text)), ' ');
}

std::string ended(std::string line) { return line.erase(line.find_last_not_of(' ') + 1) + '\n'; }

// `text` after `lead`, broken at spaces and indented as far as the lead goes.
std::string wrapped(std::string lead, std::string_view text) {
  const std::size_t indent = lead.size();
  std::string lines;
  for (const std::string_view word : split(text, ' ')) {
    if (lead.size() > indent && lead.size() + word.size() > kLineWidth) {
      lines += ended(std::exchange(lead, std::string(indent, ' ')));
    }
    lead += std::string(word) + ' ';
  }
  return lines + ended(lead);
}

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
    std::size_t long_names = 0;
    for (VerdictMatrix::Row& row : matrix_.rows) {
      row.name = in_one_line(row.name);
      if (character_count(row.name) > kWidestRowName) {
        const std::string mark = fmt::format("[{}] ", ++long_names);
        row_key_ += wrapped(mark, row.name);
        row.name = printable(mark + row.name, kWidestRowName);
      }
      name_width_ = std::max(name_width_, character_count(row.name));
    }
  }

  std::string render() const {
    const std::string key = "X refuted   . consistent   ? inconclusive\n" + (row_key_.empty() ? "" : '\n' + row_key_);
    const std::size_t margin_width = margin("", "").size();
    std::vector<std::string> names;
    std::vector<std::string> numbers;
    for (const std::string& column : matrix_.columns) {
      names.push_back(column + "  ");
      numbers.push_back(fmt::format("{}  ", names.size()));
    }
    const auto fit = [&](const std::vector<std::string>& headings) {
      std::size_t width = margin_width;
      for (const std::string& heading : headings) width += character_count(heading);
      return width <= kLineWidth;
    };
    if (fit(names)) return band(0, names, 1) + key;
    if (fit(numbers)) return band(0, numbers, 1) + key + '\n' + column_key();

    const std::size_t band_columns = (kLineWidth - margin_width) / (kGroupColumns + 1) * kGroupColumns;
    std::string text;
    for (std::size_t first = 0; first < matrix_.columns.size(); first += band_columns) {
      std::vector<std::string> headings;
      for (std::size_t at = first; at < std::min(first + band_columns, matrix_.columns.size()); at += kGroupColumns) {
        headings.push_back(padded(std::to_string(at + 1), kGroupColumns + 1));
      }
      text += (first == 0 ? "" : "\n") + band(first, headings, kGroupColumns);
    }
    return text + key + '\n' + column_key();
  }

 private:
  // What comes before the cells.
  std::string margin(const std::string& name, const std::string& count) const {
    const std::size_t columns = matrix_.columns.size();
    const std::size_t count_width = std::max(std::string_view("Refuted").size(), share_text(0, columns).size());
    return padded(name, name_width_ + 2) + padded(count, count_width + 2);
  }

  // The columns from `first` on, with `per_heading` of them under each heading.
  std::string band(std::size_t first, const std::vector<std::string>& headings, std::size_t per_heading) const {
    std::string line = margin(matrix_.heading, "Refuted");
    for (const std::string& heading : headings) line += heading;
    std::string text = ended(line);
    for (const VerdictMatrix::Row& row : matrix_.rows) {
      line = margin(row.name, share_text(row.refuted(), row.out_of));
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
  /// The names that are too long for their rows, in full.
  std::string row_key_;
};

std::string tally_text(const Study& study) {
  const std::vector<BrokenConstraint> all = broken_constraints(study);
  if (all.empty()) return {};
  constexpr const char* kCounts = "{:>12}  {:>10}  ";
  std::string text = '\n' + fmt::format(kCounts, "Observations", "Models") + "Broken constraint\n";
  for (std::size_t i = 0; i < std::min(all.size(), kMostConstraintsShown); ++i) {
    text += wrapped(fmt::format(kCounts, share_text(all[i].observations.size(), all[i].decided),
                                share_text(all[i].models.size(), study.models.size())),
                    all[i].worst().text);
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
    text += wrapped("note: ", fmt::format("some observation lacks {}, which leaves {} partly untested",
                                          name_list({counters.begin(), counters.end()}),
                                          models.size() == names.size() ? "every model" : name_list(models)));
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
