#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vp {

enum class Worse { kHigher, kLower, kEither };
enum class Cores { kAll, kVictim, kOthers };

/// Where a figure with a label is shown. Each includes those above it.
enum class Shown {
  /// By vp compare, when it moves. Any table of it is made to measure.
  kWhenMoved,
  /// Also among the changes since last time, and when the fidelities are compared.
  kAsHeadline,
  /// Also in the table of figures of the summary and the report, and as a column of sweeps.
  kEverywhere,
};

/// The one declaration of a field of a run in results.json.
struct FigureSpec {
  /// Such as "cores[*].measured.llc_reads". A * stands for any index or name.
  std::string path;
  /// For the manual, which leaves out a figure without one.
  std::string about{};
  /// Without one, the figure is only in results.json, and there for expectations to name.
  std::string label{};
  std::string unit{};
  /// With one, vp compare guards it.
  std::optional<Worse> worse{};
  /// Whose are guarded.
  Cores cores = Cores::kAll;
  /// A figure that ends at or below this has not regressed.
  std::optional<double> harmless_up_to{};
  Shown shown = Shown::kEverywhere;
  /// False for text, a list or a group of figures.
  bool is_number = true;

  bool is_shown(Shown where) const { return !label.empty() && shown >= where; }
  /// Whether `figure`, a path in a run with this victim, is one of those that `cores` chooses.
  bool is_of_chosen_core(std::string_view figure, unsigned victim) const;
  /// The label, with the path of `figure` if there may be several.
  std::string label_of(std::string_view figure) const;
};

/// Declares what is no number.
inline FigureSpec non_numeric(std::string path, std::string about) {
  return {.path = std::move(path), .about = std::move(about), .is_number = false};
}

/// Only * is special, since paths have brackets.
bool matches(std::string_view pattern, const std::string& path);
/// The first that matches, or null.
const FigureSpec* find_figure(std::span<const FigureSpec> declared, const std::string& path);

struct ShownFigure {
  const FigureSpec* declaration;
  std::string path;
  double value;
};
/// Those of a run's numbers that are shown everywhere, in the order of their declarations.
std::vector<ShownFigure> shown_figures(std::span<const FigureSpec> declared,
                                       const std::map<std::string, double>& numbers);

}  // namespace vp
